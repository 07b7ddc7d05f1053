#include "sartor/garment/shading.hpp"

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

}  // namespace

std::vector<int> shade_smooth(Mesh& mesh) {
  const Welded welded = weld(mesh);
  Surface joined{welded.surface.positions, {}};
  std::vector<int> faces;
  for (int face = 0; face < mesh.triangles.size(); ++face) {
    const auto [a, b, c] = mesh.triangles[face];
    const Triangle t{welded.merged[a], welded.merged[b], welded.merged[c]};
    if (length(area_normal(joined.positions, t)) < 1e-12F) continue;
    joined.triangles.push_back(t);
    faces.push_back(face);
  }

  const std::vector<int> fans = find_fans(joined);
  std::vector<Vec3> normals(label_count(fans));
  for (int side = 0; side < fans.size(); ++side)
    normals[fans[side]] += area_normal(joined.positions, joined.triangles[side / 3]);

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
      smooth.positions.push_back(joined.positions[welded.merged[source]]);
      smooth.normals.push_back(normalize(normals[fans[side]]));
    }
    smooth.triangles[side / 3][side % 3] = *match;
  }
  smooth.uvs = pick(mesh.uvs, sources);
  smooth.colours = pick(mesh.colours, sources);
  smooth.materials = pick(mesh.materials, faces);
  mesh = std::move(smooth);
  return sources;
}

}  // namespace sartor
