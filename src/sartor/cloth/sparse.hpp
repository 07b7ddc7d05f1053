// Sparse matrices laid out for lanes (sliced ELL): each block of 16 rows is stored by columns, padded to its longest.
#pragma once

#include <optional>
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
  const int* starts;
  const Place* columns;
  const float* weights;
};

struct SparseMatrix {
  Buffer<int> starts;  // Where each block's entries begin.
  Buffer<Place> columns;
  Buffer<float> weights;

  SparseRows rows() const { return {starts.data(), columns.data(), weights.data()}; }
};

// Entries keep their order within a row, and those at the same place add up when the matrix is applied.
// Padding has weight zero, and is in the column `filler` if one is given, or else in that of the row's last entry.
SparseMatrix make_sparse(int row_count, std::span<const Entry> entries, std::optional<int> filler = {});

}  // namespace sartor
