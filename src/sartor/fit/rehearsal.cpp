#include "sartor/fit/rehearsal.hpp"

#include "sartor/core/parallel.hpp"
#include "sartor/geometry/smooth_field.hpp"
#include "sartor/geometry/topology.hpp"

namespace sartor {
namespace {

constexpr int rounds = 3;

// All in metres.
constexpr float clearance = 0.001F;
constexpr float spread = 0.1F;        // Over which weights change together.
constexpr float least_lever = 0.03F;  // Weaker ones change little.
constexpr float deepest = 0.05F, loosest = 0.12F, sample_spacing = 0.02F;

struct Sample {
  Triangle corners;
  Vec3 shares;
};

std::vector<Sample> place_samples(const Surface& sheet, const Wearer& wearer) {
  std::vector<Sample> samples;
  const std::vector<SkinSpot> spots = wearer.locate(sheet.positions);
  for (int vertex = 0; vertex < spots.size(); ++vertex) {
    if (spots[vertex].gap < loosest) samples.push_back({{vertex, vertex, vertex}, {1, 0, 0}});
  }
  for (const auto [a, b] : find_edges(sheet.triangles).ends) {
    if (spots[a].gap < loosest && distance(sheet.positions[a], sheet.positions[b]) > 1.5F * sample_spacing)
      samples.push_back({{a, b, b}, {0.5F, 0.5F, 0}});
  }
  return samples;
}

// What each vertex is asked for in one pose.
struct Wishes {
  std::vector<float> steps;   // By vertex and column: the sum of depth × lever.
  std::vector<float> levers;  // For each vertex, the sum of their squares.
};

class Stage {
 public:
  Stage(const Wearer& wearer, const Surface& sheet, std::span<const Affine> pose)
      : skin_(wearer.skin()), sheet_(sheet), pose_(pose) {
    const Box box = bounds(sheet.positions);
    for (int triangle = 0; triangle < skin_.surface.triangles.size(); ++triangle) {
      const Triangle& t = skin_.surface.triangles[triangle];
      const Vec3 corner = skin_.surface.positions[t[0]];
      if (!wearer.is_buried(triangle) && distance(corner, highest(box.low, lowest(box.high, corner))) < deepest)
        triangles_.push_back(t);
    }
    tree_ = BlendTree(without_keys({skin(skin_.surface.positions, skin_.influences, pose), triangles_}));
  }

  Wishes try_on(const WeightTable& weights, std::span<const Influences> influences,
                std::vector<Sample>& samples) const {
    const std::vector<Vec3> posed = skin(sheet_.positions, influences, pose_);
    Wishes wishes{std::vector<float>(weights.values.size()), std::vector<float>(posed.size())};
    std::erase_if(samples, [&](const Sample& sample) {
      const Vec3 point = interpolate(posed, sample.corners, sample.shares);
      const TreeHit hit = tree_.nearest(point, {}, deepest);
      const float height = dot(point - hit.position, hit.face_normal);
      if (!hit || height > 0.012F) return true;
      if (height > clearance || std::abs(height) < 0.7F * hit.distance || !is_own(hit, influences[sample.corners[0]]))
        return false;
      for (int k = 0; k < 3 && sample.shares[k] > 0; ++k)
        wish(wishes, weights, sample.corners[k], posed, hit.face_normal, clearance - height);
      return false;
    });
    return wishes;
  }

 private:
  // Weights cannot help where another limb passes through the cloth, or where the body passes through itself.
  bool is_own(const TreeHit& hit, const Influences& cloth) const {
    const Influences& skin = skin_.influences[triangles_[hit.triangle][0]];
    float shared = 0;
    for (int k = 0; k < 16; ++k)
      shared += cloth.joints[k / 4] == skin.joints[k % 4] ? cloth.weights[k / 4] * skin.weights[k % 4] : 0;
    return shared > 0.02F &&
           !(dot(tree_.cast(hit.position + hit.face_normal * 2e-4F, hit.face_normal, {}, 0.3F).face_normal,
                 hit.face_normal) > 0);
  }

  // Only joints that already have a say take part. A joint's lever is how far out it would take the vertex by itself.
  void wish(Wishes& wishes, const WeightTable& weights, int vertex, std::span<const Vec3> posed, Vec3 normal,
            float depth) const {
    const std::span<const float> row = weights.row(vertex);
    for (int column = 0; column < row.size(); ++column) {
      if (row[column] < 1e-3F) continue;
      const float lever = dot(pose_[weights.joints[column]] * sheet_.positions[vertex] - posed[vertex], normal);
      const float say = std::sqrt(row[column]);
      wishes.steps[vertex * row.size() + column] += depth * lever * say;
      wishes.levers[vertex] += square(lever) * say;
    }
  }

  const Skin& skin_;
  const Surface& sheet_;
  std::span<const Affine> pose_;
  std::vector<Triangle> triangles_;
  BlendTree tree_;
};

}  // namespace

void rehearse(WeightTable& weights, const Surface& sheet, std::span<const Link> ties, const Wearer& wearer,
              std::span<const std::vector<Affine>> poses) {
  if (poses.empty()) return;
  const int count = std::ssize(sheet.positions), width = std::ssize(weights.joints);
  std::vector<std::optional<Stage>> stages(poses.size());
  parallel_for(std::ssize(poses), 1, [&](int pose) { stages[pose].emplace(wearer, sheet, poses[pose]); });
  std::vector samples(poses.size(), place_samples(sheet, wearer));
  const std::vector<float> areas = vertex_areas(sheet);
  SmoothField field(sheet, {}, ties);

  for (int round = 0; round < rounds; ++round) {
    std::vector<Influences> influences(count);
    parallel_for(count, 256, [&](int vertex) { influences[vertex] = weights.four_heaviest(vertex); });
    std::vector<Wishes> wishes(poses.size());
    parallel_for(std::ssize(poses), 1,
                 [&](int pose) { wishes[pose] = stages[pose]->try_on(weights, influences, samples[pose]); });

    std::vector<float> steps(weights.values.size()), pulls(count);
    for (int vertex = 0; vertex < count; ++vertex) {
      float levers = 0;
      for (const Wishes& each : wishes) levers += each.levers[vertex];
      for (const Wishes& each : wishes) {
        for (int at = vertex * width; at < (vertex + 1) * width; ++at)
          steps[at] += each.steps[at] / (levers + square(least_lever));
      }
      pulls[vertex] = (areas[vertex] + 1e-9F) * (levers > 0 ? 4 : 1) / square(spread);
    }
    steps = field.solve(pulls, steps);
    for (int vertex = 0; vertex < count; ++vertex) {
      float sum = 1e-9F;
      for (int at = vertex * width; float& weight : weights.row(vertex))
        sum += weight = std::max(weight + std::clamp(steps[at++], -0.2F, 0.2F), 0.0F);
      for (float& weight : weights.row(vertex)) weight /= sum;
    }
  }
}

}  // namespace sartor
