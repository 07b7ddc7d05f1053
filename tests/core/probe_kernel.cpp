#include "probe_kernel.hpp"

#include "sartor/core/kernel.hpp"

namespace sartor {

template <class Lane>
SARTOR_INLINE void ProbeKernel::run(int first) const {
  const Vector4<Lane> value = load<Lane>(values + first);
  put(swizzled + first, Vector4<Lane>{value.w, value.x, value.y * load<Lane>(weights + first), value.z});
  put(gathered + first, gather<Lane>(values, indices + first));
  put(summed + first, gather_sum<Lane>(values, indices + first, weights + first, 2, count));
}
SARTOR_KERNEL(ProbeKernel);

}  // namespace sartor
