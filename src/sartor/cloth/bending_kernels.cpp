#include "sartor/cloth/bending.hpp"
#include "sartor/cloth/rings_lane.hpp"

namespace sartor {

template <class Lane>
SARTOR_INLINE void BendKernel::run(int first) const {
  const Vector4<Lane> probe = load<Lane>(probes + first);
  const auto [at_rest, per_area, stiffness, limit] = load<Lane>(plates + first);
  const RingSums<Lane> ring = sum_ring(curvature, probes, probe.xyz(), first);
  const Vector3<Lane> bend = ring.weighted - ring.normal * at_rest;

  // A quadratic hinge weakens as it closes, and would stay trapped in a crease unless it stiffened past 30°.
  const Lane stiffening = clamp(length_squared(bend) * per_area * 2.0F + 0.5F, Lane(1), Lane(4));
  put(moments + first, extend(bend * min(stiffness * stiffening, limit * probe.w)));
  put(normals + first, extend(ring.normal));
}
SARTOR_KERNEL(BendKernel);

}  // namespace sartor
