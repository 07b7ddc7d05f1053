#include "sartor/geometry/mesh.hpp"

namespace sartor {

Box bounds(std::span<const Vec3> points) {
  Box box;
  for (const Vec3 point : points) box.include(point);
  return box;
}

float area(const Surface& surface) {
  double sum = 0;
  for (const Triangle& t : surface.triangles) sum += length(area_normal(surface.positions, t));
  return static_cast<float>(sum / 2);
}

std::vector<float> vertex_areas(const Surface& surface) {
  std::vector<float> areas(surface.positions.size());
  for (const Triangle& t : surface.triangles) {
    const float third = length(area_normal(surface.positions, t)) / 6;
    for (const int vertex : t) areas[vertex] += third;
  }
  return areas;
}

std::vector<Vec3> vertex_normals(std::span<const Vec3> positions, std::span<const Triangle> triangles) {
  std::vector<Vec3> normals(positions.size());
  for (const Triangle& t : triangles) {
    const Vec3 normal = area_normal(positions, t);
    for (const int vertex : t) normals[vertex] += normal;
  }
  for (Vec3& normal : normals) normal = normalize(normal);
  return normals;
}

// Within a triangle they follow the R2 sequence (Roberts 2018).
std::vector<Vec3> sample_evenly(const Surface& surface, int count) {
  const double spacing = 2.0 * area(surface) / count;
  std::vector<Vec3> samples;
  const auto fraction = [&](double step) { return static_cast<float>(std::fmod(0.5 + step * samples.size(), 1.0)); };
  double passed = 0;
  for (const Triangle& t : surface.triangles) {
    passed += length(area_normal(surface.positions, t));
    while (samples.size() < count && passed > (samples.size() + 0.5) * spacing) {
      const float out = std::sqrt(fraction(0.7548776662)), across = fraction(0.5698402910);
      samples.push_back(interpolate(surface.positions, t, {1 - out, out * across, out * (1 - across)}));
    }
  }
  return samples;
}

void transform(Mesh& mesh, const Affine& map) {
  for (Vec3& position : mesh.positions) position = map * position;
  const Mat3 normal_map = transpose(inverse(map.linear));
  for (Vec3& normal : mesh.normals) normal = normalize(normal_map * normal);
  if (determinant(map.linear) < 0) {
    for (Triangle& t : mesh.triangles) std::swap(t[1], t[2]);
  }
}

void append(Surface& surface, const Surface& more) {
  const int offset = static_cast<int>(surface.positions.size());
  surface.positions.insert(surface.positions.end(), more.positions.begin(), more.positions.end());
  for (const Triangle& t : more.triangles) surface.triangles.push_back({t[0] + offset, t[1] + offset, t[2] + offset});
}

void merge(Mesh& mesh, const Mesh& more) {
  const auto join = [](auto& values, const auto& added, std::size_t before, std::size_t count, auto filler) {
    if (values.empty() && added.empty()) return;
    values.resize(before, filler);
    values.insert(values.end(), added.begin(), added.end());
    values.resize(before + count, filler);
  };
  const std::size_t before = mesh.positions.size(), count = more.positions.size();
  join(mesh.uvs, more.uvs, before, count, Vec2{});
  join(mesh.colours, more.colours, before, count, Vec4{1, 1, 1, 1});
  join(mesh.materials, more.materials, mesh.triangles.size(), more.triangles.size(), -1);
  mesh.normals.insert(mesh.normals.end(), more.normals.begin(), more.normals.end());
  if (mesh.normals.size() != before + count) mesh.normals.clear();
  append(mesh, more);
}

}  // namespace sartor
