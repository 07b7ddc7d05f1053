#include "sartor/garment/shading.hpp"

#include <map>
#include <numeric>

#include "sartor/geometry/topology.hpp"
#include "sartor/geometry/weld.hpp"

namespace sartor {
namespace {

// Labels the corners (numbered as sides are) that share a normal: those joined round a vertex without a crease.
std::vector<int> find_fans(const Surface& surface) {
  const Edges edges = find_edges(surface.triangles);
  const auto next = [](int side) { return side / 3 * 3 + (side + 1) % 3; };
  const auto normal = [&](int side) { return normalize(area_normal(surface.positions, surface.triangles[side / 3])); };
  Partition fans(std::ssize(edges.sides));
  for (int edge = 0; edge < edges.size(); ++edge) {
    for (const int side : edges.sides_on(edge)) {
      for (const int other : edges.sides_on(edge)) {
        if (corner(surface.triangles, side, 0) >= corner(surface.triangles, other, 0)) continue;
        if (dot(normal(side), normal(other)) < std::cos(radians(75))) continue;
        fans.join(side, next(other));
        fans.join(next(side), other);
      }
    }
  }
  return fans.labels();
}

// The faces that have any area, with the fan of each of their corners and each fan's normal.
struct Shading {
  Welded welded;
  std::vector<int> faces, fans;
  std::vector<Vec3> normals;
};

Shading find_shading(const Mesh& mesh) {
  Shading shading{weld(mesh)};
  auto& [welded, faces, fans, normals] = shading;
  Surface joined{welded.surface.positions, {}};
  for (int face = 0; face < mesh.triangles.size(); ++face) {
    const auto [a, b, c] = mesh.triangles[face];
    const Triangle t{welded.merged[a], welded.merged[b], welded.merged[c]};
    if (length(area_normal(joined.positions, t)) < 1e-12F) continue;
    joined.triangles.push_back(t);
    faces.push_back(face);
  }
  fans = find_fans(joined);
  normals.resize(label_count(fans));
  for (int side = 0; side < fans.size(); ++side)
    normals[fans[side]] += area_normal(joined.positions, joined.triangles[side / 3]);
  for (Vec3& normal : normals) normal = normalize(normal);
  return shading;
}

}  // namespace

std::vector<int> shade_smooth(Mesh& mesh) {
  const Shading shading = find_shading(mesh);
  const auto& [welded, faces, fans, normals] = shading;
  Mesh smooth;
  smooth.triangles.resize(faces.size());
  std::vector<int> sources;
  std::vector<std::vector<int>> made(normals.size());
  for (int side = 0; side < fans.size(); ++side) {
    const int source = mesh.triangles[faces[side / 3]][side % 3];
    std::vector<int>& candidates = made[fans[side]];
    auto match = std::ranges::find_if(candidates, [&](int vertex) {
      return (mesh.uvs.empty() || mesh.uvs[source] == mesh.uvs[sources[vertex]]) &&
             (mesh.colours.empty() || mesh.colours[source] == mesh.colours[sources[vertex]]);
    });
    if (match == candidates.end()) {
      match = candidates.insert(match, std::ssize(sources));
      sources.push_back(source);
      smooth.positions.push_back(welded.surface.positions[welded.merged[source]]);
      smooth.normals.push_back(normals[fans[side]]);
    }
    smooth.triangles[side / 3][side % 3] = *match;
  }
  smooth.uvs = pick(mesh.uvs, sources);
  smooth.colours = pick(mesh.colours, sources);
  smooth.materials = pick(mesh.materials, faces);
  mesh = std::move(smooth);
  return sources;
}

std::vector<int> add_normals(Mesh& mesh) {
  const Shading shading = find_shading(mesh);
  std::vector<int> sources(mesh.positions.size()), fan_of(sources.size(), -1);
  std::iota(sources.begin(), sources.end(), 0);
  std::map<std::pair<int, int>, int> copies;
  for (int side = 0; side < shading.fans.size(); ++side) {
    int& vertex = mesh.triangles[shading.faces[side / 3]][side % 3];
    const int fan = shading.fans[side];
    if (fan_of[vertex] < 0) fan_of[vertex] = fan;
    if (fan_of[vertex] == fan) continue;
    const auto [copy, is_new] = copies.try_emplace({vertex, fan}, std::ssize(sources));
    if (is_new) sources.push_back(vertex), fan_of.push_back(fan);
    vertex = copy->second;
  }
  for (const int fan : fan_of) mesh.normals.push_back(fan < 0 ? Vec3{0, 1, 0} : shading.normals[fan]);
  mesh.positions = pick(mesh.positions, sources);
  mesh.uvs = pick(mesh.uvs, sources);
  mesh.colours = pick(mesh.colours, sources);
  return sources;
}

}  // namespace sartor
