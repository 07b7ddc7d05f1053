// For kernels: a sparse matrix times an array of vectors.
#pragma once

#include "sartor/cloth/sparse.hpp"
#include "sartor/core/kernel.hpp"

namespace sartor {

// The rows of the product from `first` on, one a lane.
template <class Lane>
SARTOR_INLINE Vector4<Lane> multiply(const SparseRows& matrix, const Vec4* values, int first) {
  const unsigned block = static_cast<unsigned>(first) / block_size;
  const int at = matrix.starts[block] + first - block * block_size;
  const unsigned entries = matrix.starts[block + 1] - matrix.starts[block];
  return gather_sum<Lane>(values, matrix.columns + at, matrix.weights + at, entries / block_size, block_size);
}

}  // namespace sartor
