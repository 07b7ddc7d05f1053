// A pinhole camera.
#pragma once

#include "sartor/core/transform.hpp"

namespace sartor {

// It looks along its own -Z with +Y up, as in glTF.
struct Camera {
  Vec3 position;
  Mat3 world_from_camera;
  float field_of_view = radians(24);  // From the picture's top to its bottom.
};

// The axes of something level whose +Z is `backward`, a unit vector.
inline Mat3 upright_axes(Vec3 backward) {
  const Vec3 level = cross(Vec3{0, 1, 0}, backward);
  const Vec3 right = length_squared(level) > 1e-12F ? normalize(level) : Vec3{1, 0, 0};
  return {right, cross(backward, right), backward};
}

// The unit vector `azimuth` round from +Z towards +X, and `elevation` above the horizon.
inline Vec3 direction_at(float azimuth, float elevation) {
  return {std::sin(azimuth) * std::cos(elevation), std::sin(elevation), std::cos(azimuth) * std::cos(elevation)};
}

inline Camera look_at(Vec3 target, Vec3 from) { return {from, upright_axes(normalize(from - target))}; }

}  // namespace sartor
