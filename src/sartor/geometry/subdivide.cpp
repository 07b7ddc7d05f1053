#include "sartor/geometry/subdivide.hpp"

#include "sartor/geometry/topology.hpp"
#include "sartor/geometry/weld.hpp"

namespace sartor {
namespace {

// middles[k] is the new vertex on side k, or -1.
void cut(Triangle t, Triangle middles, std::span<const Vec3> positions, std::vector<Triangle>& out) {
  const auto count = std::ranges::count_if(middles, [](int vertex) { return vertex >= 0; });
  while ((count == 1 && middles[0] < 0) || (count == 2 && middles[2] >= 0)) {
    std::ranges::rotate(t, t.begin() + 1);
    std::ranges::rotate(middles, middles.begin() + 1);
  }
  const auto [a, b, c] = t;
  const auto [ab, bc, ca] = middles;
  if (count == 0) {
    out.push_back(t);
  } else if (count == 1) {
    out.insert(out.end(), {{a, ab, c}, {ab, b, c}});
  } else if (count == 3) {
    out.insert(out.end(), {{a, ab, ca}, {ab, b, bc}, {ca, bc, c}, {ab, bc, ca}});
  } else if (distance(positions[a], positions[bc]) < distance(positions[ab], positions[c])) {
    out.insert(out.end(), {{ab, b, bc}, {a, ab, bc}, {a, bc, c}});
  } else {
    out.insert(out.end(), {{ab, b, bc}, {a, ab, c}, {ab, bc, c}});
  }
}

// A normal of either sign at each vertex, whichever way its faces are wound; zero where they meet in a crease.
std::vector<Vec3> tangent_planes(const Surface& surface) {
  std::vector<Vec3> planes(surface.positions.size());
  for (const Triangle& t : surface.triangles) {
    const Vec3 face = area_normal(surface.positions, t);
    for (const int vertex : t) planes[vertex] += dot(planes[vertex], face) < 0 ? -face : face;
  }
  for (Vec3& plane : planes) plane = normalize(plane);
  for (const Triangle& t : surface.triangles) {
    const Vec3 face = area_normal(surface.positions, t);
    for (const int vertex : t) {
      if (std::abs(dot(planes[vertex], face)) < std::cos(radians(50)) * length(face)) planes[vertex] = {};
    }
  }
  return planes;
}

template <class Value>
void append_middles(std::vector<Value>& values, const Split& split) {
  if (values.empty()) return;
  for (const auto [a, b] : split.halved) values.push_back((values[a] + values[b]) * 0.5F);
}

}  // namespace

Split split_long_edges(Surface& surface, float limit) {
  const Edges edges = find_edges(surface.triangles);
  Split split;
  std::vector<int> middles(edges.size(), -1);
  for (int edge = 0; edge < edges.size(); ++edge) {
    const auto [a, b] = edges.ends[edge];
    if (!(distance(surface.positions[a], surface.positions[b]) > limit)) continue;
    middles[edge] = static_cast<int>(surface.positions.size() + split.halved.size());
    split.halved.push_back({a, b});
  }
  append_middles(surface.positions, split);

  std::vector<Triangle> triangles;
  for (int parent = 0; parent < surface.triangles.size(); ++parent) {
    const int* on = &edges.of_side[3 * parent];
    cut(surface.triangles[parent], {middles[on[0]], middles[on[1]], middles[on[2]]}, surface.positions, triangles);
    split.parents.resize(triangles.size(), parent);
  }
  surface.triangles = std::move(triangles);
  return split;
}

Mesh subdivide(Mesh mesh, float limit, std::vector<std::array<int, 2>>* halved) {
  for (;;) {
    const Welded welded = weld(mesh);
    mesh.positions = pick(welded.surface.positions, welded.merged);
    const std::vector<Vec3> planes = pick(tangent_planes(welded.surface), welded.merged);
    const Split split = split_long_edges(mesh, limit);
    if (split.halved.empty()) break;

    for (std::size_t middle = planes.size(); auto [a, b] : split.halved) {
      if (welded.merged[a] > welded.merged[b]) std::swap(a, b);  // The same rounding on both sides of a seam.
      const Vec3 edge = mesh.positions[b] - mesh.positions[a];
      mesh.positions[middle++] += (planes[b] * dot(planes[b], edge) - planes[a] * dot(planes[a], edge)) / 8;
    }
    if (halved != nullptr) halved->insert(halved->end(), split.halved.begin(), split.halved.end());
    append_middles(mesh.normals, split);
    append_middles(mesh.uvs, split);
    append_middles(mesh.colours, split);
    mesh.materials = pick(mesh.materials, split.parents);
  }
  for (Vec3& normal : mesh.normals) normal = normalize(normal);
  return mesh;
}

}  // namespace sartor
