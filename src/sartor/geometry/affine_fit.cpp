#include "sartor/geometry/affine_fit.hpp"

namespace sartor {

Affine fit_affine(std::span<const Vec3> points, std::span<const Vec3> values, std::span<const float> weights) {
  float total = 0;
  Vec3 mean_point, mean_value;
  for (int i = 0; i < points.size(); ++i) {
    total += weights[i];
    mean_point += points[i] * weights[i];
    mean_value += values[i] * weights[i];
  }
  mean_point = mean_point / total;
  mean_value = mean_value / total;
  const auto outer = [](Vec3 a, Vec3 b) { return Mat3{a * b.x, a * b.y, a * b.z}; };
  Mat3 spread = Mat3{} * 1e-5F, response = Mat3{} * 0;  // The small diagonal keeps a flat set of points solvable.
  for (int i = 0; i < points.size(); ++i) {
    const Vec3 offset = points[i] - mean_point;
    spread = spread + outer(offset, offset) * (weights[i] / total);
    response = response + outer(values[i] - mean_value, offset) * (weights[i] / total);
  }
  const Mat3 linear = response * inverse(spread);
  return {linear, mean_value - linear * mean_point};
}

}  // namespace sartor
