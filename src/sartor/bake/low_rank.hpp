// Principal component analysis of a table with a row for each frame, in time and memory that are linear in its size.
#pragma once

#include <span>
#include <vector>

namespace sartor {

struct Table {
  int rows = 0, columns = 0;
  std::vector<float> values;  // Row after row.

  Table(int row_count, int column_count)
      : rows(row_count), columns(column_count), values(std::size_t{1} * rows * columns) {}
  std::span<float> row(int index) { return {values.data() + std::size_t{1} * index * columns, values.size() / rows}; }
  std::span<const float> row(int index) const {
    return {values.data() + std::size_t{1} * index * columns, values.size() / rows};
  }
};

// Up to `count` orthonormal curves in time, one a row, whose mixtures come nearest to the table's columns.
// The first is constant, and the others fall in importance.
Table principal_curves(const Table& table, int count);
// How much of each curve is in each of the table's columns: curves · table.
Table project(const Table& curves, const Table& table);
// Changes `table` from the mixture of the first `from` curves to that of the first `to`, by these amounts of each.
void remix(Table& table, const Table& curves, const Table& amounts, int from, int to);

}  // namespace sartor
