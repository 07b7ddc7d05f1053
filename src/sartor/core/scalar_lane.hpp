// What a plain float needs in order to serve as a lane, so that ordinary code can call functions written for kernels.
#pragma once

#include "sartor/core/vector.hpp"

namespace sartor {

using std::abs;
using std::floor;
using std::sqrt;

// These compile to one instruction, which std::min and std::max, returning references, often do not.
SARTOR_INLINE float min(float a, float b) { return a < b ? a : b; }
SARTOR_INLINE float max(float a, float b) { return a > b ? a : b; }
SARTOR_INLINE float select(bool mask, float a, float b) { return mask ? a : b; }
SARTOR_INLINE bool any(bool mask) { return mask; }
SARTOR_INLINE bool all(bool mask) { return mask; }

template <class Lane>
SARTOR_INLINE Lane clamp(Lane value, std::type_identity_t<Lane> low, std::type_identity_t<Lane> high) {
  return min(max(value, low), high);
}

template <class Mask, class Lane>
SARTOR_INLINE Vector3<Lane> select(Mask mask, Vector3<Lane> a, Vector3<Lane> b) {
  return {select(mask, a.x, b.x), select(mask, a.y, b.y), select(mask, a.z, b.z)};
}

}  // namespace sartor
