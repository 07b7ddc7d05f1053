#include "sartor/fit/weights.hpp"

#include "sartor/core/parallel.hpp"
#include "sartor/geometry/smooth_field.hpp"

namespace sartor {
namespace {

constexpr float sure_distance = 0.025F;  // m.
constexpr float sure_angle = radians(35);
// 1/m². The faint pull only decides for pieces that have no sure match at all.
constexpr float sure_pull = 1e5F, faint_pull = 0.01F;

// Takes the fifth weight off all of them, so that a joint fades out before it is dropped and leaves no step.
Influences four_heaviest(std::vector<std::pair<int, float>> weights) {
  if (weights.size() > 4) {
    std::ranges::nth_element(weights, weights.begin() + 4, std::greater{}, &std::pair<int, float>::second);
    const float fifth = std::max(weights[4].second, 0.0F);
    for (auto& [joint, weight] : weights) weight -= 0.999F * fifth;
  }
  return make_influences(std::move(weights));
}

}  // namespace

std::vector<Influences> transfer_weights(const Proxy& proxy, std::span<const Link> ties, const Wearer& wearer) {
  const Surface& sheet = proxy.sheet;
  const Skin& skin = wearer.skin();
  const std::vector<SkinSpot> spots = wearer.locate(sheet.positions);
  const auto for_each_weight = [&](const SkinSpot& spot, const auto& visit) {
    for (int k = 0; k < 3; ++k) {
      const Influences& influences = skin.influences[skin.surface.triangles[spot.triangle][k]];
      for (int slot = 0; slot < 4; ++slot)
        visit(influences.joints[slot], influences.weights[slot] * spot.barycentric[k]);
    }
  };

  std::map<int, int> columns;
  for (const SkinSpot& spot : spots)
    for_each_weight(spot, [&](int joint, float) { columns.try_emplace(joint, std::ssize(columns)); });
  const std::size_t width = columns.size();
  const std::vector<Vec3> normals = vertex_normals(sheet.positions, sheet.triangles);
  std::vector<float> pulls = vertex_areas(sheet), table(spots.size() * width);
  for (int vertex = 0; vertex < spots.size(); ++vertex) {
    const SkinSpot& spot = spots[vertex];
    for_each_weight(spot, [&](int joint, float weight) { table[vertex * width + columns[joint]] += weight; });
    const bool sure =
        spot.distance < sure_distance && std::abs(dot(normals[vertex], spot.normal)) > std::cos(sure_angle);
    pulls[vertex] = (pulls[vertex] + 1e-9F) * (sure ? sure_pull : faint_pull);
  }
  table = SmoothField(sheet, {1, 0.02F * 0.02F}, ties).solve(pulls, table);

  std::vector<Influences> influences(proxy.anchors.size());
  parallel_for(std::ssize(influences), 256, [&](int vertex) {
    const Anchor& anchor = proxy.anchors[vertex];
    std::vector<std::pair<int, float>> weights;
    for (const auto [joint, column] : columns) {
      float weight = 0;
      for (int k = 0; k < 3; ++k) weight += table[anchor.corners[k] * width + column] * anchor.barycentric[k];
      if (weight > 1e-4F) weights.emplace_back(joint, weight);
    }
    influences[vertex] = four_heaviest(std::move(weights));
  });
  return influences;
}

}  // namespace sartor
