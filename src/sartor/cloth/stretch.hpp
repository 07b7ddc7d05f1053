// How far simulated cloth has stretched.
#pragma once

#include "sartor/geometry/mesh.hpp"

namespace sartor {

struct Stretch {
  float mean = 0, p99 = 0;  // Of the edges' elongation, as fractions. An edge that has shortened counts as zero.
};

// Measures cloth against its rest shape.
class StretchGauge {
 public:
  explicit StretchGauge(const Surface& rest);
  void add(std::span<const Vec3> positions);
  // Each figure is the mean over the frames added.
  Stretch result() const;

 private:
  std::vector<std::array<int, 2>> edges_;
  std::vector<float> lengths_;
  double mean_sum_ = 0, p99_sum_ = 0;
  int frames_ = 0;
};

}  // namespace sartor
