// Least-squares affine maps.
#pragma once

#include <span>

#include "sartor/core/transform.hpp"

namespace sartor {

// The affine map from points to values with the least weighted squared error. Points are in metres, and may lie in a
// plane.
Affine fit_affine(std::span<const Vec3> points, std::span<const Vec3> values, std::span<const float> weights);

}  // namespace sartor
