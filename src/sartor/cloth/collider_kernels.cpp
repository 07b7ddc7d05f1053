#include "sartor/cloth/collider.hpp"
#include "sartor/cloth/rings_lane.hpp"

namespace sartor {
namespace {

SARTOR_INLINE Vec3 centroid(const Vec4* children) {
  Vec4 sum;
  for (int k = 0; k < branching; ++k) sum = sum + children[k];
  return sum.xyz() / branching;
}

}  // namespace

SARTOR_INLINE void PoseKernel::run(int vertex) const {
  posed[vertex] = extend(blend(matrices, influences[vertex]) * rest[vertex]);
}
SARTOR_KERNEL(PoseKernel);

template <class Lane>
SARTOR_INLINE void SkinNormalKernel::run(int first) const {
  put(normals + first, extend(sum_ring(rings, positions, load<Lane>(positions + first).xyz(), first).normal));
}
SARTOR_KERNEL(SkinNormalKernel);

SARTOR_INLINE void PatchKernel::run(int patch) const {
  Vec4* own = seeds + patch * branching;
  for (int k = 0; k < branching; ++k) {
    const auto& [triangle, corners, share] = places[patch * branching + k];
    own[k] = positions[corners[0]] * share.x + positions[corners[1]] * share.y + positions[corners[2]] * share.z +
             Vec4{0, 0, 0, static_cast<float>(triangle)};
  }
  const Vec3 centre = centroid(own);
  float radius_squared = 0;
  for (int k = 0; k < branching; ++k) radius_squared = max(radius_squared, length_squared(own[k].xyz() - centre));
  patches[patch] = extend(centre, sqrt(radius_squared));
}
SARTOR_KERNEL(PatchKernel);

SARTOR_INLINE void ClusterKernel::run(int cluster) const {
  const Vec4* own = patches + cluster * branching;
  const Vec3 centre = centroid(own);
  float radius = 0;
  for (int k = 0; k < branching; ++k) radius = max(radius, distance(own[k].xyz(), centre) + own[k].w);
  clusters[cluster] = extend(centre, radius);
}
SARTOR_KERNEL(ClusterKernel);

}  // namespace sartor
