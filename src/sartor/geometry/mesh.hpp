// Triangle meshes, and what follows directly from their vertices.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "sartor/core/transform.hpp"

namespace sartor {

// Counter-clockwise seen from outside.
using Triangle = std::array<int, 3>;

// Geometry alone, with vertices shared wherever the surface is joined.
struct Surface {
  std::vector<Vec3> positions;
  std::vector<Triangle> triangles;
};

// A mesh as files hold it: a vertex is repeated where its normal or UV differs between faces.
struct Mesh : Surface {
  std::vector<Vec3> normals;   // One a vertex, or none.
  std::vector<Vec2> uvs;       // One a vertex, or none. The origin is the picture's top left.
  std::vector<Vec4> colours;   // One a vertex, or none. Linear RGBA.
  std::vector<int> materials;  // One a triangle, into the scene's materials; -1 for the default one.
};

// Twice the triangle's area in length.
inline Vec3 area_normal(std::span<const Vec3> positions, const Triangle& t) {
  return cross(positions[t[1]] - positions[t[0]], positions[t[2]] - positions[t[0]]);
}

inline Vec3 centroid(std::span<const Vec3> positions, const Triangle& t) {
  return (positions[t[0]] + positions[t[1]] + positions[t[2]]) / 3;
}

inline float longest_side(std::span<const Vec3> positions, const Triangle& t) {
  const Vec3 a = positions[t[0]], b = positions[t[1]], c = positions[t[2]];
  return std::max({distance(a, b), distance(b, c), distance(c, a)});
}

// Whether it is over a hundred times as long as it is wide.
inline bool is_sliver(std::span<const Vec3> positions, const Triangle& t) {
  const float longest = longest_side(positions, t);
  return length(area_normal(positions, t)) <= 0.01F * longest * longest;
}

// The same for any order of its corners.
inline Triangle sorted(Triangle t) {
  std::ranges::sort(t);
  return t;
}

// Calls visit(barycentric) at steps × (steps + 1) / 2 points spread over the inside of a triangle.
template <class Visit>
void for_each_inner_point(int steps, const Visit& visit) {
  for (int i = 0; i < steps; ++i) {
    for (int j = 0; i + j < steps; ++j)
      visit(Vec3{3.0F * i + 1, 3.0F * j + 1, 3.0F * (steps - i - j) - 2} / (3 * steps));
  }
}

template <class Value>
Value interpolate(const std::vector<Value>& values, const Triangle& t, Vec3 barycentric) {
  return values[t[0]] * barycentric.x + values[t[1]] * barycentric.y + values[t[2]] * barycentric.z;
}

Box bounds(std::span<const Vec3> points);
float area(const Surface& surface);
// A third of the area of the triangles round each vertex.
std::vector<float> vertex_areas(const Surface& surface);
// Unit normals, weighted by area. Zero at a vertex with no triangle.
std::vector<Vec3> vertex_normals(std::span<const Vec3> positions, std::span<const Triangle> triangles);

// About `count` points, spread evenly by area.
std::vector<Vec3> sample_evenly(const Surface& surface, int count);

// Moves positions and normals; a mirror also reverses the triangles.
void transform(Mesh& mesh, const Affine& map);
void append(Surface& surface, const Surface& more);
// UVs and colours that only one of the two has are filled in for the other; such normals are dropped.
void merge(Mesh& mesh, const Mesh& more);

}  // namespace sartor
