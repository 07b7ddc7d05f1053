#include "sartor/fit/probe.hpp"

#include "sartor/geometry/topology.hpp"
#include "sartor/wardrobe/layers.hpp"

namespace sartor {
namespace {

// All in metres.
constexpr float probe_spacing = 0.021F;
constexpr float sheet_clearance = 0.002F;
// Of a bulge that a flat face may cut into, allowing for keys that stretch the face.
constexpr float tightest_radius = 0.015F;

constexpr float skin_stiffness = 1e6F, sheet_stiffness = 5e4F;  // 1/m².

}  // namespace

std::vector<ClothProbe> place_probes(const Surface& sheet, std::span<const float> clearances,
                                     std::span<const Overlap> overlaps, int obstacles) {
  using Kind = ClothProbe::Kind;
  std::vector<ClothProbe> probes;
  const std::vector<float> areas = vertex_areas(sheet);
  const auto add = [&](Kind kind, const Triangle& t, Vec3 shares, int obstacle) {
    const float clearance = clearances[t[0]] * shares.x + clearances[t[1]] * shares.y + clearances[t[2]] * shares.z;
    const float area = std::clamp(interpolate(areas, t, shares), 2e-5F, square(probe_spacing));
    probes.push_back({kind, obstacle, t, shares, obstacle > 0 ? layer_clearance : clearance, skin_stiffness * area,
                      square(longest_side(sheet.positions, t)) / (8 * tightest_radius),
                      std::clamp(area / square(probe_spacing / 2), 0.3F, kind == Kind::vertex ? 1 : 0.5F)});
  };
  for (int obstacle = 0; obstacle < obstacles; ++obstacle) {
    for (int vertex = 0; vertex < areas.size(); ++vertex)
      add(Kind::vertex, {vertex, vertex, vertex}, {1, 0, 0}, obstacle);
  }
  const Edges edges = find_edges(sheet.triangles);
  for (int obstacle = 0; obstacle < obstacles; ++obstacle) {
    for (const auto [a, b] : edges.ends) {
      const int steps = static_cast<int>(std::ceil(distance(sheet.positions[a], sheet.positions[b]) / probe_spacing));
      for (int step = 1; step < steps; ++step)
        add(Kind::edge, {a, b, b}, Vec3{1.0F * step, 1.0F * (steps - step), 0} / steps, obstacle);
    }
    for (const Triangle& t : sheet.triangles) {
      if (longest_side(sheet.positions, t) < probe_spacing / 2) continue;
      const int steps = 1 + static_cast<int>(std::sqrt(length(area_normal(sheet.positions, t))) / (2 * probe_spacing));
      for_each_inner_point(steps, [&](Vec3 shares) { add(Kind::face, t, shares, obstacle); });
    }
  }
  for (const auto [vertex, triangle, barycentric, gap] : overlaps) {
    probes.push_back({Kind::overlap, 0, sheet.triangles[triangle], barycentric,
                      std::copysign(std::min(sheet_clearance, 0.7F * std::abs(gap)), gap),
                      sheet_stiffness * areas[vertex], 0, 1, vertex});
  }
  return probes;
}

}  // namespace sartor
