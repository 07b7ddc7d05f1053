#include "sartor/cloth/sparse.hpp"

namespace sartor {

SparseMatrix make_sparse(int row_count, std::span<const Entry> entries, std::optional<int> filler) {
  std::vector<int> lengths(padded(row_count));
  for (const Entry& entry : entries) ++lengths[entry.row];
  SparseMatrix matrix;
  matrix.starts.push_back(0);
  for (int first = 0; first < lengths.size(); first += block_size) {
    const int longest = std::ranges::max(std::span(lengths).subspan(first, block_size));
    matrix.starts.push_back(matrix.starts.back() + longest * block_size);
  }

  matrix.columns.assign(matrix.starts.back(), Place(filler.value_or(0)));
  matrix.weights.assign(matrix.starts.back(), 0);
  std::ranges::fill(lengths, 0);
  for (const auto [row, column, weight] : entries) {
    const int at = matrix.starts[row / block_size] + lengths[row]++ * block_size + row % block_size;
    matrix.columns[at] = Place(column);
    matrix.weights[at] = weight;
  }
  for (int row = 0; row < row_count && !filler; ++row) {
    const int* start = &matrix.starts[row / block_size];
    for (int at = start[0] + std::max(lengths[row], 1) * block_size + row % block_size; at < start[1];
         at += block_size) {
      matrix.columns[at] = matrix.columns[at - block_size];
    }
  }
  return matrix;
}

}  // namespace sartor
