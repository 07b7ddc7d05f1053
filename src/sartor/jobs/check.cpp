#include "sartor/jobs/check.hpp"

#include <numeric>

#include <fmt/ranges.h>

#include "sartor/core/error.hpp"
#include "sartor/core/parallel.hpp"
#include "sartor/fit/poses.hpp"
#include "sartor/fit/worst_shapes.hpp"
#include "sartor/io/file.hpp"
#include "sartor/io/image.hpp"
#include "sartor/jobs/fault_sheet.hpp"
#include "sartor/jobs/load.hpp"
#include "sartor/jobs/outputs.hpp"

namespace sartor {
namespace {

constexpr int sums_a_garment = 8, frames_in_all = 48, fewest_frames_a_clip = 6, cases_on_a_sheet = 6;

using Parts = std::vector<std::vector<Vec3>>;

struct Trial {
  std::string name;
  int keys = -1;  // How many are set; -1 for a pose.
  std::function<Parts()> positions;
};

// As an engine plays it: keys move only the meshes that have them.
Trial shape_trial(const Body& body, const Shape& shape) {
  std::vector<std::string> words;
  for (const auto& [name, weight] : shape) words.push_back(weight == 1 ? name : fmt::format("{}={:.3g}", name, weight));
  return {shape.empty() ? "rest" : fmt::to_string(fmt::join(words, ",")), static_cast<int>(shape.size()),
          [&body, shape] {
            Parts parts;
            for (const Part& part : body.parts) {
              std::vector<float> weights;
              for (const ShapeKey& key : part.keys) {
                const auto set = std::ranges::find(shape, key.name, &Shape::value_type::first);
                weights.push_back(set != shape.end() ? set->second : key.weight);
              }
              parts.push_back(morphed_positions(part, weights));
            }
            return parts;
          }};
}

std::vector<Shape> choose_shapes(const Body& body, std::span<const int> garments, const Skin& skin) {
  std::vector<Shape> shapes;
  for (const ShapeKey& key : skin.keys) shapes.push_back({{key.name, 1}});
  if (shapes.size() < 2) return shapes;
  const Wearer wearer(skin);
  for (const int garment : garments) {
    for (Shape& shape : find_worst_shapes(body.parts[garment], wearer, sums_a_garment)) {
      if (std::ranges::count(shapes, shape) == 0) shapes.push_back(std::move(shape));
    }
  }
  return shapes;
}

void add_pose_trials(const Body& body, const Humanoid& bones, std::vector<Trial>& trials) {
  for (const Clip& clip : body.clips) {
    const int frames = duration(clip) > 0 ? std::max<int>(frames_in_all / body.clips.size(), fewest_frames_a_clip) : 1;
    for (int frame = 0; frame < frames; ++frame) {
      const float time = duration(clip) * (frame + 0.5F) / frames;
      trials.push_back({fmt::format("{} at {:.2f} s", clip.name, time), -1,
                        [&body, &clip, time] { return posed_positions(body, clip, time); }});
    }
  }
  if (!body.clips.empty()) return;
  for (const NamedPose& pose : ordinary_poses(body, bones)) {
    trials.push_back({"pose: " + pose.name, -1, [&body, clip = make_clip("", body.skeleton, {&pose.pose, 1}, 1)] {
                        return posed_positions(body, clip, 0);
                      }});
  }
}

std::vector<std::string> faults_of(const Quality& quality, const Trial& trial, const CheckLimits& limits) {
  std::vector<std::string> faults;
  if (100 * quality.poke_share > (trial.keys < 0 ? limits.pose_poke_percent : limits.poke_percent))
    faults.emplace_back("poke-through");
  if (trial.keys >= 0 && 100 * quality.layer_crossing > limits.crossing_cm) faults.emplace_back("crossing");
  if (trial.keys == 1 && quality.skew > limits.skew) faults.emplace_back("skew");
  return faults;
}

// Those that fail come first, then those with most to show.
Image draw_worst(const Scene& scene, std::span<const Trial> trials, const CheckReport& report) {
  std::vector<int> order(trials.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater{}, [&](int index) {
    const CheckReport::Case& each = report.cases[index];
    return std::pair(!each.faults.empty(), each.quality.faults.size() * (each.is_pose ? 1 : 20));
  });
  std::vector<FaultView> views;
  for (const int index : std::span(order).first(std::min<std::size_t>(order.size(), cases_on_a_sheet)))
    views.push_back({trials[index].name, trials[index].positions(), report.cases[index].quality.faults});
  return draw_fault_sheet(scene, views);
}

}  // namespace

CheckReport check(const CheckJob& job, const Progress& progress) {
  check_outputs(job.outputs, {&job.model, 1});
  for (const std::filesystem::path& path : job.outputs) {
    if (extension_of(path) != ".png") throw Error("{}: cannot be written; a contact sheet is a .png", path.string());
  }
  std::vector<OutputFile> files(job.outputs.begin(), job.outputs.end());
  const Scene scene = load_body(job.model, progress);
  const Body& body = scene.body;
  const Humanoid bones = find_bones(body);

  std::vector<int> garments = blame(job.model, [&] { return find_garment_parts(body, bones, job.skin); });
  std::vector<int> skin_parts = find_skin_parts(body, bones, job.skin);
  std::erase_if(skin_parts, [&](int part) { return std::ranges::count(garments, part) > 0; });
  std::erase_if(garments, [&](int part) { return body.parts[part].binding && body.parts[part].binding->replaces; });
  if (garments.empty()) throw Error("{}: has no garment to check; --skin names the body's meshes", job.model);
  const Skin skin = blame(job.model, [&] { return make_skin(body, bones, skin_parts); });

  std::vector<Trial> trials{shape_trial(body, {})};
  for (const Shape& shape : job.shapes.empty() ? choose_shapes(body, garments, skin) : job.shapes) {
    blame(job.model, [&] { check_shape(body, shape); });
    trials.push_back(shape_trial(body, shape));
  }
  if (job.poses) add_pose_trials(body, bones, trials);

  const QualityGauge gauge(body, garments, skin);
  CheckReport report{std::vector<CheckReport::Case>(trials.size())};
  for (int first = 0; first < trials.size(); first += thread_count()) {
    progress.advance("checking", first, std::ssize(trials));
    parallel_for(std::min<int>(thread_count(), trials.size() - first), 1, [&](int offset) {
      const Trial& trial = trials[first + offset];
      const Quality quality = gauge.measure(trial.positions());
      report.cases[first + offset] = {trial.name, trial.keys < 0, quality, faults_of(quality, trial, job.limits)};
    });
  }
  const std::string png = files.empty() ? "" : encode_png(draw_worst(scene, trials, report));
  for (OutputFile& file : files) file.write(png);
  for (OutputFile& file : files) file.commit();
  return report;
}

}  // namespace sartor
