#include "sartor/geometry/key_table.hpp"

#include <functional>

namespace sartor {

void Blend::add(int column, float weight) {
  if (size == capacity || std::count(columns.begin(), columns.begin() + size, column) > 0) return;
  int at = size++;
  for (; at > 0 && columns[at - 1] > column; --at) columns[at] = columns[at - 1], weights[at] = weights[at - 1];
  columns[at] = static_cast<std::uint16_t>(column);
  weights[at] = weight;
}

void KeyTable::add(int point, const KeyTable& other, int other_point, float weight) {
  float* to = row(point);
  const float* from = other.row(other_point);
  for (int at = 0, count = 3 * stride(); at < count; ++at) to[at] += weight * from[at];
}

std::vector<Vec3> KeyTable::at(const Blend& blend) const {
  std::vector<Vec3> positions(points_);
  for (int point = 0; point < points_; ++point) positions[point] = at(point, blend);
  return positions;
}

std::vector<Vec3> KeyTable::column(int column) const {
  std::vector<Vec3> values(points_);
  for (int point = 0; point < points_; ++point) values[point] = get(point, column);
  return values;
}

void KeyTable::set_column(int column, std::span<const Vec3> values) {
  for (int point = 0; point < points_; ++point) set(point, column, values[point]);
}

KeyTable& KeyTable::operator+=(const KeyTable& other) {
  std::ranges::transform(values_, other.values_, values_.begin(), std::plus{});
  return *this;
}

KeyTable& KeyTable::operator-=(const KeyTable& other) {
  std::ranges::transform(values_, other.values_, values_.begin(), std::minus{});
  return *this;
}

}  // namespace sartor
