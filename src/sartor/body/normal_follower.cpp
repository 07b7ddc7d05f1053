#include "sartor/body/normal_follower.hpp"

#include "sartor/core/parallel.hpp"
#include "sartor/geometry/weld.hpp"

namespace sartor {

NormalFollower::NormalFollower(const Mesh& mesh) : triangles_(mesh.triangles), artists_(mesh.normals) {
  const Welded welded = weld(mesh);
  std::vector<std::vector<int>> leaders_at(welded.original.size());
  for (int vertex = 0; vertex < artists_.size(); ++vertex) {
    std::vector<int>& here = leaders_at[welded.merged[vertex]];
    const auto alike =
        std::ranges::find_if(here, [&](int other) { return distance(artists_[other], artists_[vertex]) < 0.02F; });
    leaders_.push_back(alike != here.end() ? *alike : here.emplace_back(vertex));
  }
  for (Triangle& triangle : triangles_) {
    for (int& vertex : triangle) vertex = leaders_[vertex];
  }
  at_rest_ = surface_normals(mesh.positions);
}

std::vector<Vec3> NormalFollower::surface_normals(std::span<const Vec3> positions) const {
  std::vector<Vec3> normals = vertex_normals(positions, triangles_);
  for (int vertex = 0; vertex < normals.size(); ++vertex) normals[vertex] = normals[leaders_[vertex]];
  return normals;
}

Vec3 NormalFollower::normal(int vertex, Vec3 surface_normal) const {
  return rotation_between(at_rest_[vertex], surface_normal) * artists_[vertex];
}

void move_vertices(Mesh& mesh, std::vector<Vec3> positions) {
  if (!mesh.normals.empty() && positions != mesh.positions) {
    const NormalFollower follower(mesh);
    mesh.normals = follower.surface_normals(positions);
    for (int vertex = 0; vertex < positions.size(); ++vertex)
      mesh.normals[vertex] = follower.normal(vertex, mesh.normals[vertex]);
  }
  mesh.positions = std::move(positions);
}

void add_key_normals(Part& part) {
  if (part.mesh.normals.empty() || part.keys.empty()) return;
  const NormalFollower follower(part.mesh);
  parallel_for(std::ssize(part.keys), 1, [&](int index) {
    ShapeKey& key = part.keys[index];
    if (!key.normals.empty()) return;
    std::vector<Vec3> moved = part.mesh.positions;
    for (int vertex = 0; vertex < moved.size(); ++vertex) moved[vertex] += key.positions[vertex];
    key.normals = follower.surface_normals(moved);
    for (int vertex = 0; vertex < moved.size(); ++vertex) {
      const Vec3 change = follower.normal(vertex, key.normals[vertex]) - part.mesh.normals[vertex];
      key.normals[vertex] = length_squared(change) > 1e-10F ? change : Vec3{};  // Files store zeros sparsely.
    }
  });
}

}  // namespace sartor
