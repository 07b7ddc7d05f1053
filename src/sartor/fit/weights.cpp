#include "sartor/fit/weights.hpp"

#include "sartor/geometry/smooth_field.hpp"

namespace sartor {
namespace {

constexpr float sure_distance = 0.06F;  // m.
constexpr float sure_angle = radians(35);
// 1/m². The faint pull only decides for pieces that have no sure match at all.
constexpr float sure_pull = 2e5F, faint_pull = 0.01F;

}  // namespace

WeightTable transfer_weights(const Surface& sheet, std::span<const Link> ties, const Wearer& wearer) {
  const Skin& skin = wearer.skin();
  const std::vector<SkinSpot> spots = wearer.locate(sheet.positions);
  const auto for_each_weight = [&](const SkinSpot& spot, const auto& visit) {
    for (int k = 0; k < 3; ++k) {
      const Influences& influences = skin.influences[skin.surface.triangles[spot.triangle][k]];
      for (int slot = 0; slot < 4; ++slot)
        visit(influences.joints[slot], influences.weights[slot] * spot.barycentric[k]);
    }
  };

  WeightTable table;
  std::map<int, int> columns;
  for (const SkinSpot& spot : spots) {
    for_each_weight(spot, [&](int joint, float) {
      if (columns.try_emplace(joint, std::ssize(columns)).second) table.joints.push_back(joint);
    });
  }
  table.values.resize(spots.size() * columns.size());
  const std::vector<Vec3> normals = vertex_normals(sheet.positions, sheet.triangles);
  std::vector<float> pulls = vertex_areas(sheet);
  for (int vertex = 0; vertex < spots.size(); ++vertex) {
    const SkinSpot& spot = spots[vertex];
    for_each_weight(spot, [&](int joint, float weight) { table.row(vertex)[columns[joint]] += weight; });
    const bool sure =
        spot.distance < sure_distance && std::abs(dot(normals[vertex], spot.normal)) > std::cos(sure_angle);
    pulls[vertex] = (pulls[vertex] + 1e-9F) * (sure ? sure_pull : faint_pull);
  }
  table.values = SmoothField(sheet, {1, square(0.025F)}, ties).solve(pulls, table.values);
  return table;
}

}  // namespace sartor
