// Points with their shape keys, laid out so that one lane holds many keys of one coordinate.
#pragma once

#include <cstdint>

#include "sartor/core/buffer.hpp"
#include "sartor/geometry/mesh.hpp"

namespace sartor {

// A setting of the sliders in which only a few are off zero. Columns rise, and weights lie in (0, 1].
struct Blend {
  static constexpr int capacity = 6;

  std::array<std::uint16_t, capacity> columns{};
  int size = 0;
  std::array<float, capacity> weights{};

  // Does nothing if it is full or has that column.
  void add(int column, float weight = 1);
  bool operator==(const Blend&) const = default;
};

// Column 0 holds a point's rest position, and column k the offset of key k - 1.
class KeyTable {
 public:
  KeyTable() = default;
  KeyTable(int points, int keys) : points_(points), keys_(keys), values_(std::size_t{3} * points * stride()) {}
  KeyTable(std::span<const Vec3> rest, int keys) : KeyTable(std::ssize(rest), keys) { set_column(0, rest); }

  int points() const { return points_; }
  int keys() const { return keys_; }
  int columns() const { return keys_ + 1; }
  // Floats from a point's x to its y, and from its y to its z.
  int stride() const { return padded(columns()); }

  std::span<float> values() { return values_; }
  std::span<const float> values() const { return values_; }
  // The x of each column, then the y, then the z.
  float* row(int point) { return values_.data() + std::size_t{3} * point * stride(); }
  const float* row(int point) const { return values_.data() + std::size_t{3} * point * stride(); }

  Vec3 get(int point, int column) const {
    const float* x = row(point) + column;
    return {x[0], x[stride()], x[2 * stride()]};
  }
  void set(int point, int column, Vec3 value) {
    for (int axis = 0; axis < 3; ++axis) row(point)[axis * stride() + column] = value[axis];
  }
  void add(int point, int column, Vec3 value) { set(point, column, get(point, column) + value); }
  // Adds a multiple of a point of another table with the same keys.
  void add(int point, const KeyTable& other, int other_point, float weight);

  Vec3 at(int point, const Blend& blend) const {
    Vec3 sum = get(point, 0);
    for (int k = 0; k < blend.size; ++k) sum += get(point, blend.columns[k]) * blend.weights[k];
    return sum;
  }
  Vec3 at(const Triangle& t, Vec3 barycentric, const Blend& blend) const {
    return at(t[0], blend) * barycentric.x + at(t[1], blend) * barycentric.y + at(t[2], blend) * barycentric.z;
  }
  std::vector<Vec3> at(const Blend& blend) const;

  std::vector<Vec3> column(int column) const;
  void set_column(int column, std::span<const Vec3> values);

  KeyTable& operator+=(const KeyTable& other);
  KeyTable& operator-=(const KeyTable& other);

 private:
  int points_ = 0, keys_ = 0;
  Buffer<float> values_;
};

// A surface whose vertices have keys.
struct KeyedSurface {
  KeyTable points;
  std::vector<Triangle> triangles;

  Surface at(const Blend& blend = {}) const { return {points.at(blend), triangles}; }
};

inline KeyedSurface without_keys(const Surface& surface) { return {KeyTable(surface.positions, 0), surface.triangles}; }

}  // namespace sartor
