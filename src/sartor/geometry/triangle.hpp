// The nearest point of one triangle, without branches, for kernels and ordinary code alike.
#pragma once

#include "sartor/core/scalar_lane.hpp"

namespace sartor {

template <class Lane>
struct TrianglePoint {
  Vector3<Lane> barycentric;  // Of the nearest point.
  Vector3<Lane> projected;    // Of the foot on the triangle's plane, unscaled: negative beyond the opposite edge.
  Lane distance_squared;
};

// A triangle with no area counts as its edges.
template <class Lane>
SARTOR_INLINE TrianglePoint<Lane> nearest_on_triangle(Vector3<Lane> point, Vector3<Lane> a, Vector3<Lane> b,
                                                      Vector3<Lane> c) {
  using Vector = Vector3<Lane>;
  const Lane zero(0), one(1), tiny(1e-30F);
  const Vector ab = b - a, bc = c - b, ca = a - c, ap = point - a, bp = point - b, cp = point - c;

  const Lane on_ab = clamp(dot(ap, ab) / (dot(ab, ab) + tiny), zero, one);
  const Lane on_bc = clamp(dot(bp, bc) / (dot(bc, bc) + tiny), zero, one);
  const Lane on_ca = clamp(dot(cp, ca) / (dot(ca, ca) + tiny), zero, one);
  const Lane to_ab = length_squared(ap - ab * on_ab), to_bc = length_squared(bp - bc * on_bc);
  const Lane to_ca = length_squared(cp - ca * on_ca);
  Vector edge = select(to_ab < to_bc, Vector{one - on_ab, on_ab, zero}, Vector{zero, one - on_bc, on_bc});
  edge = select(min(to_ab, to_bc) < to_ca, edge, Vector{on_ca, zero, one - on_ca});

  const Vector normal = cross(ca, ab);
  const Vector projected{dot(normal, cross(bc, bp)), dot(normal, cross(ca, cp)), dot(normal, cross(ab, ap))};
  const auto inside = min(min(projected.x, projected.y), projected.z) > tiny;
  const Vector barycentric = select(inside, projected / max(projected.x + projected.y + projected.z, tiny), edge);
  return {barycentric, projected, length_squared(ap - ab * barycentric.y + ca * barycentric.z)};
}

}  // namespace sartor
