// How the triangles of a surface join. Nothing here assumes that it is manifold or consistently wound.
#pragma once

#include "sartor/geometry/mesh.hpp"

namespace sartor {

// Side k of triangle t, from its corner k to the next, has the number 3t + k.
struct Edges {
  std::vector<std::array<int, 2>> ends;  // Lower vertex first, in rising order.
  std::vector<int> of_side;              // The edge on which each side lies.
  std::vector<int> sides, starts;        // The sides grouped by edge, and where each group starts.

  int size() const { return static_cast<int>(ends.size()); }
  std::span<const int> sides_on(int edge) const {
    return {sides.data() + starts[edge], sides.data() + starts[edge + 1]};
  }
};

Edges find_edges(std::span<const Triangle> triangles);

// For each vertex, whether it is on an edge with only one triangle.
std::vector<bool> find_border(std::span<const Triangle> triangles, int vertex_count);

// Corner `step` of a side's triangle, counted from the side's start: 0 and 1 are its ends, and 2 lies opposite.
inline int corner(std::span<const Triangle> triangles, int side, int step) {
  return triangles[side / 3][(side + step) % 3];
}

// Disjoint sets of numbers.
class Partition {
 public:
  explicit Partition(int count);
  int find(int member);
  void join(int a, int b);
  // For each member its set, numbered from 0 in order of first appearance.
  std::vector<int> labels();

 private:
  std::vector<int> parents_;
};

// For each vertex, the connected piece that it belongs to.
std::vector<int> find_pieces(const Surface& surface);
int label_count(std::span<const int> labels);

// Winds triangles like their neighbours, by the majority of each connected patch.
void orient(std::vector<Triangle>& triangles);
// Removes vertices that no triangle uses. Returns the old number of each that is left.
std::vector<int> compact(Surface& surface);

// The length of the shortest path along edges from any seed to each vertex; infinity beyond `limit`.
std::vector<float> path_lengths(const Surface& surface, const Edges& edges, std::span<const int> seeds, float limit);

// An order in which every aligned run of 16, 256, 4096... points is a compact cluster. Runs of `unordered` points are
// in no order within themselves.
std::vector<int> cluster_order(std::span<const Vec3> points, int unordered = 4);
// Where each number stands in `order`.
std::vector<int> inverse_order(std::span<const int> order);
// Puts the vertices in this order, and the triangles in the order of their lowest vertex, which is returned.
std::vector<int> renumber(Surface& surface, std::span<const int> order);

// values[indices[0]], values[indices[1]], ...; nothing if there are no values.
template <class Value>
std::vector<Value> pick(const std::vector<Value>& values, std::span<const int> indices) {
  std::vector<Value> picked;
  if (values.empty()) return picked;
  picked.reserve(indices.size());
  for (const int index : indices) picked.push_back(values[index]);
  return picked;
}

}  // namespace sartor
