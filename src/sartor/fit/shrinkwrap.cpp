#include "sartor/fit/shrinkwrap.hpp"

#include "sartor/geometry/smooth_field.hpp"
#include "sartor/geometry/topology.hpp"

namespace sartor {
namespace {

constexpr int steps = 10;
constexpr float first_spread = 0.15F, last_spread = 0.015F;  // m over which the drawing in is evened out.

// Each of the skin's vertices takes the nearest of the sheet's, if that need not slide far for the size of its faces.
std::vector<int> find_locks(const Surface& sheet, std::span<const SkinSpot> spots, const Wearer& wearer, float gap) {
  std::vector<float> leeways(spots.size(), infinity);
  for (const auto [a, b] : find_edges(sheet.triangles).ends) {
    const float third = distance(sheet.positions[a], sheet.positions[b]) / 3;
    for (const int vertex : {a, b}) leeways[vertex] = std::min(leeways[vertex], third);
  }
  const std::vector<Vec3>& skin = wearer.skin().surface.positions;
  std::vector<int> owners(skin.size(), -1), locks(spots.size(), -1);
  for (int vertex = 0; vertex < spots.size(); ++vertex) {
    const int target = wearer.vertex_at(spots[vertex]);
    const auto slide = [&](int other) { return distance(spots[other].position, skin[target]); };
    if (spots[vertex].gap > 2 * gap || slide(vertex) > leeways[vertex]) continue;
    if (owners[target] < 0 || slide(vertex) < slide(owners[target])) owners[target] = vertex;
  }
  for (int target = 0; target < owners.size(); ++target) {
    if (owners[target] >= 0) locks[owners[target]] = target;
  }
  return locks;
}

}  // namespace

Shrunk shrinkwrap(const Surface& sheet, std::span<const Link> ties, const Wearer& wearer, float gap) {
  Surface shrunk = sheet;
  SmoothField field(sheet, {1, 0.02F * 0.02F}, ties);
  const std::vector<float> areas = vertex_areas(sheet);
  std::vector<float> pulls(areas.size());
  std::vector<Vec3> moves(areas.size());
  for (int step = 0; step < steps; ++step) {
    const float spread = first_spread * std::pow(last_spread / first_spread, step / (steps - 1.0F));
    const std::vector<SkinSpot> spots = wearer.locate(shrunk.positions);
    const std::vector<Vec3> normals = vertex_normals(shrunk.positions, shrunk.triangles);
    for (int vertex = 0; vertex < spots.size(); ++vertex) {
      const SkinSpot& spot = spots[vertex];
      // Cloth that spans a hollow, as a skirt does the legs, stands askew to the nearest skin and is left to span it.
      const float squareness = spot.gap < gap ? 1 : std::pow(std::abs(dot(normals[vertex], spot.normal)), 4.0F) + 0.01F;
      pulls[vertex] = (areas[vertex] + 1e-9F) * squareness / square(spread);
      moves[vertex] = spot.position + spot.normal * gap - sheet.positions[vertex];
    }
    shrunk.positions = field.solve(pulls, moves);
    for (int vertex = 0; vertex < moves.size(); ++vertex) shrunk.positions[vertex] += sheet.positions[vertex];
  }

  const std::vector<int> locks = find_locks(shrunk, wearer.locate(shrunk.positions), wearer, gap);
  for (int vertex = 0; vertex < locks.size(); ++vertex) {
    const int lock = locks[vertex];
    if (lock >= 0) shrunk.positions[vertex] = wearer.skin().surface.positions[lock] + wearer.normals()[lock] * gap;
  }
  return {std::move(shrunk.positions), locks};
}

}  // namespace sartor
