// For kernels: a sparse matrix times an array of vectors.
#pragma once

#include <array>

#include "sartor/cloth/sparse.hpp"
#include "sartor/core/kernel.hpp"

namespace sartor {

// Where a row's entries begin, and how many there are. They lie block_size apart.
SARTOR_INLINE std::array<int, 2> entries_of(const SparseRows& matrix, int row) {
  const int* start = matrix.starts + static_cast<unsigned>(row) / block_size;
  return {start[0] + (row & (block_size - 1)),
          static_cast<int>(static_cast<unsigned>(start[1] - start[0]) / block_size)};
}

// The rows of the product from `first` on, one a lane.
template <class Lane>
SARTOR_INLINE Vector4<Lane> multiply(const SparseRows& matrix, const Vec4* values, int first) {
  const auto [begin, terms] = entries_of(matrix, first);
  return gather_sum<Lane>(values, matrix.columns + begin, matrix.weights + begin, terms, block_size);
}

// The same as if every weight were one, padding's too.
template <class Lane>
SARTOR_INLINE Vector4<Lane> add_up(const SparseRows& matrix, const Vec4* values, int first) {
  const auto [begin, terms] = entries_of(matrix, first);
  return gather_sum<Lane>(values, matrix.columns + begin, terms, block_size);
}

}  // namespace sartor
