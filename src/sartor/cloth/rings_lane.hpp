// For kernels: one pass round the ring of each vertex.
#pragma once

#include "sartor/cloth/rings.hpp"
#include "sartor/cloth/sparse_lane.hpp"

namespace sartor {

template <class Lane>
struct RingSums {
  Vector3<Lane> normal;    // Of unit length, weighted by area.
  Vector3<Lane> weighted;  // The sum of each entry's weight times the way from the centre to it.
};

template <class Lane>
SARTOR_INLINE RingSums<Lane> sum_ring(const SparseRows& rings, const Vec4* positions, Vector3<Lane> centre, int first) {
  const auto [begin, terms] = entries_of(rings, first);
  const Vector3<Lane> zero = broadcast<Lane>({});
  Vector3<Lane> normal = zero, weighted = zero, last = zero;
  for (int at = begin; at < begin + terms * block_size; at += block_size) {
    const Vector3<Lane> spoke = gather<Lane>(positions, rings.columns + at).xyz() - centre;
    normal += cross(last, spoke);
    weighted += spoke * load<Lane>(rings.weights + at);
    last = spoke;
  }
  return {normalize(normal), weighted};
}

}  // namespace sartor
