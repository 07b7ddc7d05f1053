#include "sartor/fit/shrinkwrap.hpp"

#include "sartor/geometry/smooth_field.hpp"
#include "sartor/geometry/topology.hpp"

namespace sartor {
namespace {

constexpr int steps = 10;
constexpr float first_spread = 0.15F, last_spread = 0.015F;  // m over which the drawing in is evened out.

// Each of the skin's vertices takes the nearest of the sheet's, if that need not slide far for the size of its faces.
// Borders are not locked, as that would make them ragged.
std::vector<int> find_locks(const Surface& sheet, std::span<const SkinSpot> spots, const Wearer& wearer, float gap) {
  std::vector<float> leeways(spots.size(), infinity);
  for (const auto [a, b] : find_edges(sheet.triangles).ends) {
    const float third = distance(sheet.positions[a], sheet.positions[b]) / 3;
    for (const int vertex : {a, b}) leeways[vertex] = std::min(leeways[vertex], third);
  }
  const std::vector<Vec3>& skin = wearer.skin().surface.positions;
  const std::vector<bool> on_border = find_border(sheet.triangles, std::ssize(spots));
  std::vector<int> owners(skin.size(), -1), locks(spots.size(), -1);
  for (int vertex = 0; vertex < spots.size(); ++vertex) {
    const int target = wearer.vertex_at(spots[vertex]);
    const auto slide = [&](int other) { return distance(spots[other].position, skin[target]); };
    if (on_border[vertex] || spots[vertex].gap > 2 * gap || slide(vertex) > leeways[vertex]) continue;
    if (owners[target] < 0 || slide(vertex) < slide(owners[target])) owners[target] = vertex;
  }
  for (int target = 0; target < owners.size(); ++target) {
    if (owners[target] >= 0) locks[owners[target]] = target;
  }
  return locks;
}

// For each piece, 1 if it is wound outward and -1 if inward.
std::vector<float> find_sides(const Surface& sheet, std::span<const int> pieces, const Wearer& wearer) {
  std::vector<float> sides(label_count(pieces));
  for (const Triangle& t : sheet.triangles)
    sides[pieces[t[0]]] += dot(area_normal(sheet.positions, t), wearer.locate(centroid(sheet.positions, t)).normal);
  for (float& side : sides) side = std::copysign(1.0F, side);
  return sides;
}

}  // namespace

Shrunk shrinkwrap(const Surface& sheet, std::span<const Link> ties, const Wearer& wearer, float gap) {
  Surface shrunk = sheet;
  SmoothField field(sheet, {1, 0.02F * 0.02F}, ties);
  const std::vector<float> areas = vertex_areas(sheet);
  const std::vector<int> pieces = find_pieces(sheet);
  const std::vector<float> sides = find_sides(sheet, pieces, wearer);
  std::vector<float> pulls(areas.size());
  std::vector<Vec3> moves(areas.size());
  for (int step = 0; step < steps; ++step) {
    const float spread = first_spread * std::pow(last_spread / first_spread, step / (steps - 1.0F));
    const std::vector<SkinSpot> spots = wearer.locate(shrunk.positions);
    const std::vector<Vec3> normals = vertex_normals(shrunk.positions, shrunk.triangles);
    for (int vertex = 0; vertex < spots.size(); ++vertex) {
      const SkinSpot& spot = spots[vertex];
      // Cloth that spans a hollow, as a skirt does the legs, stands askew to the nearest skin and is left to span it.
      // So is the underside of a sleeve while it is nearer to the ribs than to its arm.
      const float squareness =
          std::pow(std::max(dot(normals[vertex], spot.normal) * sides[pieces[vertex]], 0.0F), 4.0F) + 1e-3F;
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
