#include "sartor/garment/anchor.hpp"

#include "sartor/core/launch.hpp"

namespace sartor {

std::vector<Vec3> follow(std::span<const Anchor> anchors, std::span<const Vec3> positions,
                         std::span<const Triangle> triangles) {
  const std::vector<Vec3> normals = vertex_normals(positions, triangles);
  std::vector<Vec3> followers(anchors.size());
  launch(FollowKernel{anchors.data(), positions.data(), normals.data(), followers.data()}, std::ssize(anchors));
  return followers;
}

}  // namespace sartor
