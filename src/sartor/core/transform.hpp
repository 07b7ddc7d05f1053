// Rotations and affine maps. Products read right to left: world_from_joint = world_from_parent * parent_from_joint.
#pragma once

#include "sartor/core/vector.hpp"

namespace sartor {

// A unit quaternion.
struct Quat {
  float x = 0, y = 0, z = 0, w = 1;

  bool operator==(const Quat&) const = default;
};

// A 3×3 matrix by columns.
struct Mat3 {
  Vec3 x{1, 0, 0}, y{0, 1, 0}, z{0, 0, 1};
};

struct Affine {
  Mat3 linear;
  Vec3 translation;
};

// Scales, then rotates, then translates.
struct Transform {
  Vec3 translation;
  Quat rotation;
  Vec3 scale{1, 1, 1};
};

SARTOR_INLINE Vec3 operator*(const Mat3& m, Vec3 v) { return m.x * v.x + m.y * v.y + m.z * v.z; }
SARTOR_INLINE Mat3 operator*(const Mat3& a, const Mat3& b) { return {a * b.x, a * b.y, a * b.z}; }
SARTOR_INLINE Mat3 operator*(const Mat3& m, float s) { return {m.x * s, m.y * s, m.z * s}; }
SARTOR_INLINE Mat3 operator+(const Mat3& a, const Mat3& b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
SARTOR_INLINE Vec3 operator*(const Affine& a, Vec3 point) { return a.linear * point + a.translation; }
SARTOR_INLINE Affine operator*(const Affine& a, const Affine& b) { return {a.linear * b.linear, a * b.translation}; }
SARTOR_INLINE Affine operator*(const Affine& a, float s) { return {a.linear * s, a.translation * s}; }
SARTOR_INLINE Affine operator+(const Affine& a, const Affine& b) {
  return {a.linear + b.linear, a.translation + b.translation};
}

inline float determinant(const Mat3& m) { return dot(m.x, cross(m.y, m.z)); }
inline Mat3 transpose(const Mat3& m) { return {{m.x.x, m.y.x, m.z.x}, {m.x.y, m.y.y, m.z.y}, {m.x.z, m.y.z, m.z.z}}; }
Mat3 inverse(const Mat3& m);
Affine inverse(const Affine& a);

Quat operator*(Quat a, Quat b);
Vec3 operator*(Quat q, Vec3 v);
inline Quat inverse(Quat q) { return {-q.x, -q.y, -q.z, q.w}; }
inline float dot(Quat a, Quat b) { return a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w; }
Quat normalize(Quat q);
Quat rotation_about(Vec3 axis, float angle);
// The least rotation that turns one direction into another.
Quat rotation_between(Vec3 from, Vec3 to);
// Along the shorter arc.
Quat slerp(Quat a, Quat b, float t);

Mat3 to_matrix(Quat q);
// `rotation` must be orthonormal.
Quat to_quat(const Mat3& rotation);
Affine to_affine(const Transform& transform);
// Shear is dropped; a mirror becomes a negative x scale.
Transform to_transform(const Affine& affine);
Transform blend(const Transform& a, const Transform& b, float t);

}  // namespace sartor
