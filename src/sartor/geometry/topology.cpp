#include "sartor/geometry/topology.hpp"

#include <numeric>

namespace sartor {
namespace {

// Cuts across the longest axis, at a multiple of the largest power of 16 that gives two parts.
void bisect(std::span<int> order, std::span<const Vec3> points, int unordered) {
  const int count = static_cast<int>(order.size());
  if (count <= unordered) return;
  int run = 1;
  while (run * 16 < count) run *= 16;
  const int middle = std::max(1, (count + run) / (2 * run)) * run;

  Box box;
  for (const int index : order) box.include(points[index]);
  const Vec3 size = box.size();
  const int axis = size.x > size.y && size.x > size.z ? 0 : size.y > size.z ? 1 : 2;
  std::ranges::nth_element(order, order.begin() + middle, {}, [&](int i) { return std::pair(points[i][axis], i); });
  bisect(order.first(middle), points, unordered);
  bisect(order.subspan(middle), points, unordered);
}

}  // namespace

Edges find_edges(std::span<const Triangle> triangles) {
  const int side_count = static_cast<int>(3 * triangles.size());
  const auto ends_of = [&](int side) {
    const int a = corner(triangles, side, 0), b = corner(triangles, side, 1);
    return std::array{std::min(a, b), std::max(a, b)};
  };

  // A counting sort by the lower end leaves only a handful of sides to sort at each vertex.
  std::vector<int> cursor(1);
  for (int side = 0; side < side_count; ++side) {
    const int low = ends_of(side)[0];
    if (cursor.size() < low + 2) cursor.resize(low + 2);
    ++cursor[low + 1];
  }
  std::partial_sum(cursor.begin(), cursor.end(), cursor.begin());
  Edges edges;
  edges.sides.resize(side_count);
  for (int side = 0; side < side_count; ++side) edges.sides[cursor[ends_of(side)[0]]++] = side;
  for (int begin = 0; const int end : cursor) {
    std::ranges::sort(edges.sides.begin() + begin, edges.sides.begin() + end, {},
                      [&](int side) { return std::pair(ends_of(side)[1], side); });
    begin = end;
  }

  edges.of_side.resize(side_count);
  for (int at = 0; at < side_count; ++at) {
    const auto ends = ends_of(edges.sides[at]);
    if (edges.ends.empty() || edges.ends.back() != ends) {
      edges.ends.push_back(ends);
      edges.starts.push_back(at);
    }
    edges.of_side[edges.sides[at]] = edges.size() - 1;
  }
  edges.starts.push_back(side_count);
  return edges;
}

std::vector<bool> find_border(std::span<const Triangle> triangles, int vertex_count) {
  const Edges edges = find_edges(triangles);
  std::vector<bool> on_border(vertex_count);
  for (int edge = 0; edge < edges.size(); ++edge) {
    if (edges.sides_on(edge).size() == 1) on_border[edges.ends[edge][0]] = on_border[edges.ends[edge][1]] = true;
  }
  return on_border;
}

Partition::Partition(int count) : parents_(count) { std::iota(parents_.begin(), parents_.end(), 0); }

int Partition::find(int member) {
  while (parents_[member] != member) member = parents_[member] = parents_[parents_[member]];
  return member;
}

void Partition::join(int a, int b) {
  a = find(a);
  b = find(b);
  parents_[std::max(a, b)] = std::min(a, b);
}

std::vector<int> Partition::labels() {
  std::vector<int> labels(parents_.size());
  for (int member = 0, next = 0; member < labels.size(); ++member) {
    labels[member] = find(member) == member ? next++ : labels[find(member)];
  }
  return labels;
}

std::vector<int> find_pieces(const Surface& surface) {
  Partition pieces(static_cast<int>(surface.positions.size()));
  for (const Triangle& t : surface.triangles) {
    pieces.join(t[0], t[1]);
    pieces.join(t[0], t[2]);
  }
  return pieces.labels();
}

int label_count(std::span<const int> labels) { return labels.empty() ? 0 : std::ranges::max(labels) + 1; }

void orient(std::vector<Triangle>& triangles) {
  const Edges edges = find_edges(triangles);
  std::vector<int> signs(triangles.size()), patch;
  for (int seed = 0; seed < triangles.size(); ++seed) {
    if (signs[seed] != 0) continue;
    signs[seed] = 1;
    patch = {seed};
    int vote = 0;
    for (int at = 0; at < patch.size(); ++at) {
      const int triangle = patch[at];
      vote += signs[triangle];
      for (int side = 3 * triangle; side < 3 * triangle + 3; ++side) {
        const auto sides = edges.sides_on(edges.of_side[side]);
        if (sides.size() != 2) continue;
        const int other = sides[0] + sides[1] - side;
        if (signs[other / 3] != 0) continue;
        const bool agrees = corner(triangles, side, 0) != corner(triangles, other, 0);
        signs[other / 3] = agrees ? signs[triangle] : -signs[triangle];
        patch.push_back(other / 3);
      }
    }
    for (const int triangle : patch) {
      if ((signs[triangle] < 0) == (vote >= 0)) std::swap(triangles[triangle][1], triangles[triangle][2]);
    }
  }
}

std::vector<int> compact(Surface& surface) {
  std::vector<int> renumbered(surface.positions.size(), -1), kept;
  for (const Triangle& t : surface.triangles) {
    for (const int vertex : t) renumbered[vertex] = 0;
  }
  for (int vertex = 0; vertex < renumbered.size(); ++vertex) {
    if (renumbered[vertex] < 0) continue;
    renumbered[vertex] = static_cast<int>(kept.size());
    kept.push_back(vertex);
  }
  for (Triangle& t : surface.triangles) t = {renumbered[t[0]], renumbered[t[1]], renumbered[t[2]]};
  surface.positions = pick(surface.positions, kept);
  return kept;
}

std::vector<float> path_lengths(const Surface& surface, const Edges& edges, std::span<const int> seeds, float limit) {
  std::vector<float> lengths(surface.positions.size(), infinity);
  for (const int seed : seeds) lengths[seed] = 0;
  for (bool shortened = true; shortened;) {
    shortened = false;
    for (auto [near, far] : edges.ends) {
      if (lengths[near] > lengths[far]) std::swap(near, far);
      if (lengths[near] >= limit) continue;
      const float through = lengths[near] + distance(surface.positions[near], surface.positions[far]);
      if (through >= std::min(limit, lengths[far])) continue;
      lengths[far] = through;
      shortened = true;
    }
  }
  return lengths;
}

std::vector<int> cluster_order(std::span<const Vec3> points, int unordered) {
  std::vector<int> order(points.size());
  std::iota(order.begin(), order.end(), 0);
  bisect(order, points, unordered);
  return order;
}

std::vector<int> inverse_order(std::span<const int> order) {
  std::vector<int> places(order.size());
  for (int place = 0; place < order.size(); ++place) places[order[place]] = place;
  return places;
}

std::vector<int> renumber(Surface& surface, std::span<const int> order) {
  const std::vector<int> places = inverse_order(order);
  for (Triangle& t : surface.triangles) t = {places[t[0]], places[t[1]], places[t[2]]};
  std::vector<int> triangle_order(surface.triangles.size());
  std::iota(triangle_order.begin(), triangle_order.end(), 0);
  std::ranges::stable_sort(triangle_order, {}, [&](int index) { return std::ranges::min(surface.triangles[index]); });
  surface = {pick(surface.positions, order), pick(surface.triangles, triangle_order)};
  return triangle_order;
}

}  // namespace sartor
