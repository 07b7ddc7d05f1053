#include "sartor/cloth/sparse.hpp"

namespace sartor {

SparseMatrix make_sparse(int row_count, std::span<const Entry> entries) {
  std::vector<int> lengths(padded(row_count));
  for (const Entry& entry : entries) ++lengths[entry.row];
  SparseMatrix matrix;
  matrix.starts.push_back(0);
  for (int first = 0; first < lengths.size(); first += block_size) {
    const int longest = std::ranges::max(std::span(lengths).subspan(first, block_size));
    matrix.starts.push_back(matrix.starts.back() + longest * block_size);
  }

  matrix.columns.assign(matrix.starts.back(), -1);
  matrix.weights.assign(matrix.starts.back(), 0);
  std::ranges::fill(lengths, 0);
  for (const auto [row, column, weight] : entries) {
    const int at = matrix.starts[row / block_size] + lengths[row]++ * block_size + row % block_size;
    matrix.columns[at] = column;
    matrix.weights[at] = weight;
  }
  // Padding has weight zero, and reads what was read just before, which is in cache.
  for (int last = 0; int& column : matrix.columns) last = column = column < 0 ? last : column;
  return matrix;
}

}  // namespace sartor
