// A kernel that uses every way a lane has of reaching memory.
#pragma once

#include "sartor/core/vector.hpp"

namespace sartor {

struct ProbeKernel {
  const Vec4* values;
  const int* indices;
  const float* weights;
  int count;
  Vec4 *swizzled, *gathered, *summed;

  template <class Lane>
  SARTOR_INLINE void run(int first) const;
};

}  // namespace sartor
