#include "sartor/core/transform.hpp"

namespace sartor {

Mat3 inverse(const Mat3& m) {
  return transpose({cross(m.y, m.z), cross(m.z, m.x), cross(m.x, m.y)}) * (1 / determinant(m));
}

Affine inverse(const Affine& a) {
  const Mat3 linear = inverse(a.linear);
  return {linear, -(linear * a.translation)};
}

Quat operator*(Quat a, Quat b) {
  const Vec3 u{a.x, a.y, a.z}, v{b.x, b.y, b.z};
  const Vec3 axis = v * a.w + u * b.w + cross(u, v);
  return {axis.x, axis.y, axis.z, a.w * b.w - dot(u, v)};
}

Vec3 operator*(Quat q, Vec3 v) {
  const Vec3 axis{q.x, q.y, q.z};
  return v + 2 * cross(axis, cross(axis, v) + v * q.w);
}

Quat normalize(Quat q) {
  const float size = std::sqrt(dot(q, q));
  return size > 0 ? Quat{q.x / size, q.y / size, q.z / size, q.w / size} : Quat{};
}

Quat rotation_about(Vec3 axis, float angle) {
  const Vec3 v = normalize(axis) * std::sin(angle / 2);
  return normalize(Quat{v.x, v.y, v.z, std::cos(angle / 2)});
}

Quat rotation_between(Vec3 from, Vec3 to) {
  const Vec3 a = normalize(from), b = normalize(to), axis = cross(a, b);
  if (dot(a, b) < -0.999999F) return rotation_about(perpendicular(a), pi);
  return normalize(Quat{axis.x, axis.y, axis.z, 1 + dot(a, b)});
}

Quat slerp(Quat a, Quat b, float t) {
  const float cosine = dot(a, b);
  float from = 1 - t, to = t;
  if (std::abs(cosine) < 0.9995F) {
    const float angle = std::acos(std::abs(cosine));
    from = std::sin(from * angle);
    to = std::sin(to * angle);
  }
  if (cosine < 0) to = -to;
  return normalize(Quat{a.x * from + b.x * to, a.y * from + b.y * to, a.z * from + b.z * to, a.w * from + b.w * to});
}

Mat3 to_matrix(Quat q) { return {q * Vec3{1, 0, 0}, q * Vec3{0, 1, 0}, q * Vec3{0, 0, 1}}; }

// Each candidate is the quaternion times four of its own components; the largest component gives the most digits.
Quat to_quat(const Mat3& rotation) {
  const auto& [x, y, z] = rotation;
  if (x.x + y.y + z.z > 0) return normalize(Quat{y.z - z.y, z.x - x.z, x.y - y.x, 1 + x.x + y.y + z.z});
  if (x.x > y.y && x.x > z.z) return normalize(Quat{1 + x.x - y.y - z.z, x.y + y.x, x.z + z.x, y.z - z.y});
  if (y.y > z.z) return normalize(Quat{x.y + y.x, 1 - x.x + y.y - z.z, y.z + z.y, z.x - x.z});
  return normalize(Quat{x.z + z.x, y.z + z.y, 1 - x.x - y.y + z.z, x.y - y.x});
}

Affine to_affine(const Transform& transform) {
  const Mat3 turn = to_matrix(transform.rotation);
  const Vec3 scale = transform.scale;
  return {{turn.x * scale.x, turn.y * scale.y, turn.z * scale.z}, transform.translation};
}

Transform to_transform(const Affine& affine) {
  const Mat3& m = affine.linear;
  const float mirror = determinant(m) < 0 ? -1 : 1;
  const Vec3 x = normalize(m.x) * mirror, z = normalize(cross(x, m.y));
  return {affine.translation, to_quat({x, cross(z, x), z}), {length(m.x) * mirror, length(m.y), length(m.z)}};
}

Transform blend(const Transform& a, const Transform& b, float t) {
  return {mix(a.translation, b.translation, t), slerp(a.rotation, b.rotation, t), mix(a.scale, b.scale, t)};
}

}  // namespace sartor
