#include "sartor/fit/wearer.hpp"

#include "sartor/core/parallel.hpp"

namespace sartor {
namespace {

constexpr float ray_offset = 1e-4F;      // m.
constexpr float thickest_layer = 0.03F;  // m. An inner garment further out than this is loose, and can be pressed in.

}  // namespace

Wearer::Wearer(Skin skin)
    : skin_(std::move(skin)),
      index_(skin_.surface),
      normals_(vertex_normals(skin_.surface.positions, skin_.surface.triangles)),
      buried_(skin_.surface.triangles.size()) {
  const std::vector<Vec3>& positions = skin_.surface.positions;
  const std::vector<Triangle>& triangles = skin_.surface.triangles;
  parallel_for(std::ssize(buried_), 512, [&](int triangle) {
    const Vec3 out = normalize(area_normal(positions, triangles[triangle]));
    const SurfacePoint hit = index_.cast(centroid(positions, triangles[triangle]) + out * ray_offset, out);
    buried_[triangle] = static_cast<char>(hit && dot(area_normal(positions, triangles[hit.triangle]), out) > 0);
  });
}

SkinSpot Wearer::locate(Vec3 point) const {
  SkinSpot spot{index_.nearest(point, infinity, [&](int triangle) { return buried_[triangle] == 0; })};
  if (!spot) spot = {index_.nearest(point)};
  if (!spot) return {{}, {}, infinity};  // The point is too far away for its distance to be a float.
  spot.normal = normalize(interpolate(normals_, skin_.surface.triangles[spot.triangle], spot.barycentric));
  spot.gap = std::copysign(spot.distance, dot(point - spot.position, spot.normal));
  return spot;
}

std::vector<SkinSpot> Wearer::locate(std::span<const Vec3> points) const {
  std::vector<SkinSpot> spots(points.size());
  parallel_for(std::ssize(points), 128, [&](int index) { spots[index] = locate(points[index]); });
  return spots;
}

float Wearer::clearance(const SkinSpot& spot, float margin) const {
  float worn = 0;
  for (const SurfaceIndex& garment : garments_) {
    if (const SurfacePoint hit = garment.cast(spot.position, spot.normal, thickest_layer))
      worn = std::max(worn, hit.distance);
  }
  return worn + margin;
}

float Wearer::room(const SkinSpot& spot, float reach) const {
  return index_.cast(spot.position + spot.normal * ray_offset, spot.normal, reach).distance;
}

}  // namespace sartor
