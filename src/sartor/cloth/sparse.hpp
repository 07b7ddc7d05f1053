// Sparse matrices laid out for lanes (sliced ELL): each block of 16 rows is stored by columns, padded to its longest.
#pragma once

#include <span>

#include "sartor/core/launch.hpp"
#include "sartor/core/vector.hpp"

namespace sartor {

struct Entry {
  int row, column;
  float weight;
};

// What a kernel sees of a SparseMatrix.
struct SparseRows {
  const int *starts, *columns;
  const float* weights;
};

struct SparseMatrix {
  Buffer<int> starts;  // Where each block's entries begin.
  Buffer<int> columns;
  Buffer<float> weights;

  SparseRows rows() const { return {starts.data(), columns.data(), weights.data()}; }
};

// Entries at the same place stay apart, and add up when the matrix is applied.
SparseMatrix make_sparse(int row_count, std::span<const Entry> entries);

}  // namespace sartor
