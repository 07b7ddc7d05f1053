#include "sartor/cloth/bending.hpp"
#include "sartor/cloth/rings_lane.hpp"

namespace sartor {

template <class Lane>
SARTOR_INLINE void BendKernel::run(int first) const {
  const auto [at_rest, per_area, stiffness, limit] = load<Lane>(plates + first);
  const RingSums<Lane> ring = sum_ring(curvature, probes, load<Lane>(probes + first).xyz(), first);
  const auto is_sharp = per_area < Lane(0);
  const Vector3<Lane> bend = ring.weighted - select(is_sharp, normalize(ring.weighted), ring.normal) * at_rest;

  // A quadratic hinge weakens as it closes, and would stay trapped in a crease unless it stiffened past 30°.
  const Lane stiffening = max(length_squared(bend) * abs(per_area) * 2.0F + 0.5F, Lane(1));
  put(moments + first, extend(bend * min(stiffness * stiffening, limit)));
  put(normals + first, extend(ring.normal));
}
SARTOR_KERNEL(BendKernel);

}  // namespace sartor
