#include "sartor/body/part_edits.hpp"

#include "sartor/core/error.hpp"
#include "sartor/geometry/topology.hpp"

namespace sartor {
namespace {

// Normal offsets shrink with the normal that they are added to, so that their sum keeps its direction.
template <class MapOf>
void transform_vertices(Part& part, const MapOf& map_of) {
  Mesh& mesh = part.mesh;
  if (determinant(map_of(0).linear) < 0) {
    for (Triangle& t : mesh.triangles) std::swap(t[1], t[2]);
    for (Triangle& t : part.hidden.triangles) std::swap(t[1], t[2]);
  }
  for (int vertex = 0; vertex < mesh.positions.size(); ++vertex) {
    const Affine map = map_of(vertex);
    mesh.positions[vertex] = map * mesh.positions[vertex];
    for (ShapeKey& key : part.keys) key.positions[vertex] = map.linear * key.positions[vertex];
    if (mesh.normals.empty()) continue;
    Mat3 normal_map = transpose(inverse(map.linear));
    const float stretch = length(normal_map * mesh.normals[vertex]);
    if (stretch > 0) normal_map = normal_map * (1 / stretch);
    mesh.normals[vertex] = normal_map * mesh.normals[vertex];
    for (ShapeKey& key : part.keys) {
      if (!key.normals.empty()) key.normals[vertex] = normal_map * key.normals[vertex];
    }
  }
}

template <class Value>
void append_values(std::vector<Value>& values, std::size_t count, const std::vector<Value>& more, std::size_t total,
                   Value fill = {}) {
  if (values.empty() && more.empty()) return;
  values.resize(count, fill);
  values.insert(values.end(), more.begin(), more.end());
  values.resize(total, fill);
}

}  // namespace

void transform_part(Part& part, const Affine& map) {
  const auto& [x, y, z] = map.linear;
  if (x == Vec3{1, 0, 0} && y == Vec3{0, 1, 0} && z == Vec3{0, 0, 1} && map.translation == Vec3{}) return;
  transform_vertices(part, [&](int) { return map; });
}

void pose_part(Part& part, std::span<const Influences> influences, std::span<const Affine> matrices) {
  transform_vertices(part, [&](int vertex) { return blend(matrices.data(), influences[vertex]); });
}

void append_part(Part& part, Part more) {
  Mesh& mesh = part.mesh;
  const std::size_t count = mesh.positions.size(), total = count + more.mesh.positions.size();
  if (count == 0) {
    more.name = std::move(part.name);
    part = std::move(more);
    return;
  }
  if (mesh.normals.empty() != more.mesh.normals.empty()) {
    Mesh& bare = mesh.normals.empty() ? mesh : more.mesh;
    bare.normals = vertex_normals(bare.positions, bare.triangles);
  }
  merge(mesh, more.mesh);
  for (const auto [a, b, c] : more.hidden.triangles) {
    const int offset = static_cast<int>(count);
    part.hidden.triangles.push_back({a + offset, b + offset, c + offset});
  }
  std::ranges::copy(more.hidden.materials, std::back_inserter(part.hidden.materials));
  if (part.binding && more.binding) append_values(part.binding->perches, count, more.binding->perches, total);
  append_values(part.influences, count, more.influences, total);
  if (part.keys.size() != more.keys.size()) throw Error("the pieces of mesh '{}' differ in their keys", part.name);
  for (int key = 0; key < part.keys.size(); ++key) {
    append_values(part.keys[key].positions, count, more.keys[key].positions, total);
    append_values(part.keys[key].normals, count, more.keys[key].normals, total);
  }
}

std::vector<ShapeKey> pick_keys(std::span<const ShapeKey> keys, std::span<const int> vertices) {
  std::vector<ShapeKey> picked;
  for (const ShapeKey& key : keys)
    picked.push_back({key.name, pick(key.positions, vertices), pick(key.normals, vertices), key.weight});
  return picked;
}

void pick_vertex_data(Part& part, std::span<const int> sources) {
  part.influences = pick(part.influences, sources);
  part.keys = pick_keys(part.keys, sources);
  if (part.binding) part.binding->perches = pick(part.binding->perches, sources);
}

std::vector<int> drop_unused_vertices(Part& part) {
  show_faces(part);
  Mesh& mesh = part.mesh;
  const std::vector<int> kept = compact(mesh);
  mesh.normals = pick(mesh.normals, kept);
  mesh.uvs = pick(mesh.uvs, kept);
  mesh.colours = pick(mesh.colours, kept);
  pick_vertex_data(part, kept);
  return kept;
}

void hide_faces(Part& part, const std::function<bool(Triangle)>& is_covered) {
  Mesh& mesh = part.mesh;
  mesh.materials.resize(mesh.triangles.size(), -1);
  std::vector<int> shown;
  for (int face = 0; face < mesh.triangles.size(); ++face) {
    if (is_covered(mesh.triangles[face])) {
      part.hidden.triangles.push_back(mesh.triangles[face]);
      part.hidden.materials.push_back(mesh.materials[face]);
    } else {
      shown.push_back(face);
    }
  }
  mesh.triangles = pick(mesh.triangles, shown);
  mesh.materials = pick(mesh.materials, shown);
}

void show_faces(Part& part) {
  if (part.hidden.triangles.empty()) return;
  const HiddenFaces hidden = std::exchange(part.hidden, {});
  part.mesh.materials.resize(part.mesh.triangles.size(), -1);
  std::ranges::copy(hidden.triangles, std::back_inserter(part.mesh.triangles));
  std::ranges::copy(hidden.materials, std::back_inserter(part.mesh.materials));
}

}  // namespace sartor
