#include "sartor/fit/clear.hpp"

#include "sartor/core/parallel.hpp"
#include "sartor/geometry/smooth_field.hpp"

namespace sartor {
namespace {

// All in metres.
constexpr float probe_spacing = 0.02F;
constexpr float good_enough = 0.0005F;
constexpr float spread = 0.04F;  // How far a push carries into the cloth round it.

constexpr int most_rounds = 8;
constexpr float contact_pull = 3e6F;  // 1/m².

struct Probe {
  Triangle corners;
  Vec3 barycentric;
};

// Every vertex, and a lattice on each face large enough for the body to come through it.
std::vector<Probe> place_probes(const Surface& surface) {
  std::vector<Probe> probes;
  probes.reserve(surface.positions.size());
  for (int vertex = 0; vertex < surface.positions.size(); ++vertex)
    probes.push_back({{vertex, vertex, vertex}, {1, 0, 0}});
  for (const Triangle& t : surface.triangles) {
    const int steps = static_cast<int>(std::ceil(longest_side(surface.positions, t) / probe_spacing));
    for (int i = 0; i < steps; ++i) {
      for (int j = i == 0 ? 1 : 0; j < steps && i + j <= steps; ++j) {
        probes.push_back(
            {t, Vec3{static_cast<float>(steps - i - j), static_cast<float>(i), static_cast<float>(j)} / steps});
      }
    }
  }
  return probes;
}

// For each vertex, the largest move out of the body that a probe near it needs.
std::vector<Vec3> find_pushes(const std::vector<Vec3>& positions, std::span<const Probe> probes, const Wearer& wearer,
                              float margin) {
  std::vector<Vec3> needs(probes.size());
  parallel_for(std::ssize(probes), 128, [&](int index) {
    const SkinSpot spot = wearer.locate(interpolate(positions, probes[index].corners, probes[index].barycentric));
    const float wanted = wearer.clearance(spot, margin);
    if (spot.gap >= wanted) return;
    needs[index] = spot.normal * std::max(std::min(wanted, wearer.room(spot, 3 * wanted) / 3) - spot.gap, 0.0F);
  });
  std::vector<Vec3> pushes(positions.size());
  for (int index = 0; index < probes.size(); ++index) {
    for (int k = 0; k < 3; ++k) {
      const Vec3 push = needs[index] * std::min(2 * probes[index].barycentric[k], 1.0F);
      Vec3& largest = pushes[probes[index].corners[k]];
      if (length_squared(push) > length_squared(largest)) largest = push;
    }
  }
  return pushes;
}

}  // namespace

std::vector<Vec3> clear(const Surface& surface, std::span<const Link> ties, const Wearer& wearer, float margin) {
  const std::vector<Probe> probes = place_probes(surface);
  const std::vector<float> areas = vertex_areas(surface);
  SmoothField field(surface, {1, 0.01F * 0.01F}, ties);
  std::vector<float> pulls(areas.size());
  for (int vertex = 0; vertex < areas.size(); ++vertex) pulls[vertex] = (areas[vertex] + 1e-9F) / (spread * spread);

  std::vector<Vec3> positions = surface.positions, targets(areas.size());
  for (int round = 0; round < most_rounds; ++round) {
    const std::vector<Vec3> pushes = find_pushes(positions, probes, wearer, margin);
    if (std::ranges::all_of(pushes, [](Vec3 push) { return length(push) < good_enough; })) break;
    for (int vertex = 0; vertex < pushes.size(); ++vertex) {
      if (pushes[vertex] == Vec3{}) continue;
      targets[vertex] = positions[vertex] - surface.positions[vertex] + pushes[vertex];
      pulls[vertex] = (areas[vertex] + 1e-9F) * contact_pull * (round + 1) / most_rounds;
    }
    positions = field.solve(pulls, targets);
    for (int vertex = 0; vertex < positions.size(); ++vertex) positions[vertex] += surface.positions[vertex];
  }
  return positions;
}

}  // namespace sartor
