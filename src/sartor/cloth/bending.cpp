#include "sartor/cloth/bending.hpp"

#include "sartor/cloth/rings.hpp"
#include "sartor/geometry/topology.hpp"

namespace sartor {
namespace {

// Curvature² over area: about 15° at an edge, or 2° that do not lie along the normal. In such a rest shape, a collar's
// for instance, the normal says little, and only the size of the curvature is kept.
constexpr float sharp_fold = 0.06F, skew_fold = 0.001F;
constexpr float crease_stiffening = 2;
// N/m. k weighs on small folds, so on a fine mesh viscosity gives way before its share of k passes this.
constexpr float viscous_budget = 200;

// Weights on the edge's ends and then its wings, whose sum is length × fold / 2. The fold is the sum of the unit
// vectors from the edge to each wing: 2 sin(angle / 2) long, and zero when flat.
std::array<float, 4> hinge_weights(std::span<const Vec3> positions, const std::array<int, 4>& corners) {
  const Vec3 start = positions[corners[0]];
  const Vec3 edge = positions[corners[1]] - start, left = positions[corners[2]] - start,
             right = positions[corners[3]] - start;
  const float to_left = length_squared(edge) / length(cross(edge, left)) / 2;
  const float to_right = length_squared(edge) / length(cross(edge, right)) / 2;
  const float to_end = -(dot(edge, left) * to_left + dot(edge, right) * to_right) / length_squared(edge);
  return {-to_end - to_left - to_right, to_end, to_left, to_right};
}

// Rings, weighted so that they sum to the curvature.
std::vector<Entry> curvature_entries(const Surface& rest) {
  std::vector<Entry> entries = ring_entries(rest);
  const auto add = [&](int row, int column, float weight) {
    const auto ring = std::ranges::equal_range(entries, row, {}, &Entry::row);
    if (column != row) std::ranges::find(ring, column, &Entry::column)->weight += weight;
  };
  const Edges edges = find_edges(rest.triangles);
  const auto is_thin = [&](int side) { return is_sliver(rest.positions, rest.triangles[side / 3]); };
  for (int edge = 0; edge < edges.size(); ++edge) {
    const auto sides = edges.sides_on(edge);
    if (sides.size() != 2 || std::ranges::any_of(sides, is_thin)) continue;
    const auto [a, b] = edges.ends[edge];
    const std::array corners{a, b, corner(rest.triangles, sides[0], 2), corner(rest.triangles, sides[1], 2)};
    const std::array weights = hinge_weights(rest.positions, corners);
    for (int k = 0; k < 4; ++k) {
      add(a, corners[k], weights[k]);
      add(b, corners[k], weights[k]);
    }
  }
  return entries;
}

}  // namespace

Bending::Bending(const Cloth& cloth, float substep)
    : count_(std::ssize(cloth.rest.positions)),
      plates_(padded(count_)),
      moments_(padded(count_)),
      normals_(padded(count_)) {
  const std::vector<Vec3>& rest = cloth.rest.positions;
  const std::vector<Entry> entries = curvature_entries(cloth.rest);
  curvature_ = make_sparse(count_, entries);

  std::vector<Vec3> curvatures(count_);
  std::vector<float> sums(count_), spreads(count_);
  std::vector<Entry> forces;
  for (const auto [row, column, weight] : entries) {
    if (weight == 0) continue;
    curvatures[row] += (rest[column] - rest[row]) * weight;
    sums[row] += weight;
    spreads[row] += std::abs(weight);
    forces.push_back({column, row, -2 * weight});
  }
  for (int vertex = 0; vertex < count_; ++vertex) forces.push_back({vertex, vertex, 2 * sums[vertex]});
  gatherer_ = make_sparse(count_, forces);

  const std::vector<Vec3> normals = vertex_normals(rest, cloth.rest.triangles);
  const std::vector<float> areas = vertex_areas(cloth.rest);
  std::vector<float> costs(count_), needs;
  for (int vertex = 0; vertex < count_; ++vertex) {
    if (spreads[vertex] == 0) continue;
    // The k for each unit of stiffness and of lead, from the stiffest mode of an equilateral mesh.
    const float spread = std::max(spreads[vertex] + std::abs(sums[vertex]), 6.0F);
    costs[vertex] = spread * spread / 3;
    const float along = dot(curvatures[vertex], normals[vertex]), size = length(curvatures[vertex]),
                per_area = 1 / areas[vertex];
    const bool is_sharp = size * size * per_area > sharp_fold || (size * size - along * along) * per_area > skew_fold;
    plates_[vertex] = {is_sharp ? size : along, is_sharp ? -per_area : per_area, cloth.fabric.bending * per_area};
    needs.push_back(plates_[vertex].z * costs[vertex] * crease_stiffening);
  }
  if (needs.empty()) return;
  const auto ordinary = needs.begin() + std::ssize(needs) / 2;
  std::ranges::nth_element(needs, ordinary);
  lead_ = std::max(std::min(cloth.fabric.bending_viscosity / substep, viscous_budget / *ordinary), 2.0F);
  needed_stiffness_ = *ordinary * (1 + lead_);
  for (int vertex = 0; vertex < count_; ++vertex) plates_[vertex].w = costs[vertex] > 0 ? *ordinary / costs[vertex] : 0;
}

void Bending::find_moments(const Buffer<Vec4>& probes) {
  launch(BendKernel{curvature_.rows(), plates_.data(), probes.data(), moments_.data(), normals_.data()}, count_, 512);
}

}  // namespace sartor
