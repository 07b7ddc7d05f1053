#include "sartor/wardrobe/wearer.hpp"

#include "sartor/core/parallel.hpp"
#include "sartor/geometry/topology.hpp"

namespace sartor {
namespace {

constexpr float ray_offset = 1e-4F;  // m.

}  // namespace

Wearer::Wearer(Skin skin)
    : skin_(std::move(skin)),
      all_(without_keys(skin_.surface)),
      normals_(vertex_normals(skin_.surface.positions, skin_.surface.triangles)),
      buried_(skin_.surface.triangles.size()) {
  const std::vector<Vec3>& positions = skin_.surface.positions;
  const std::vector<Triangle>& triangles = skin_.surface.triangles;
  const std::vector<int> pieces = find_pieces(skin_.surface);
  parallel_for(std::ssize(buried_), 512, [&](int triangle) {
    const Triangle& t = triangles[triangle];
    const Vec3 out = normalize(area_normal(positions, t)), centre = centroid(positions, t);
    const auto way_out = [&](Vec3 from) {
      const TreeHit hit = cast(from + out * ray_offset, out);
      return dot(hit.face_normal, out) > 0 ? hit.triangle : -1;
    };
    if (way_out(centre) < 0) return;
    const bool is_enclosed = std::ranges::all_of(t, [&](int corner) {
      const int exit = way_out(mix(centre, positions[corner], 0.95F));
      return exit >= 0 && pieces[triangles[exit][0]] != pieces[corner];
    });
    buried_[triangle] = is_enclosed ? 2 : 1;
  });
  for (int triangle = 0; triangle < buried_.size(); ++triangle) {
    if (!is_buried(triangle)) exposed_triangles_.push_back(triangle);
  }
  exposed_ = BlendTree(without_keys({positions, pick(triangles, exposed_triangles_)}));
}

SkinSpot Wearer::locate(Vec3 point) const {
  SkinSpot spot{exposed_.nearest(point)};
  if (spot) spot.triangle = exposed_triangles_[spot.triangle];
  if (!spot) spot = {all_.nearest(point)};
  if (!spot) return {{}, {}, infinity};  // The point is too far away to look for.
  spot.normal = normalize(interpolate(normals_, skin_.surface.triangles[spot.triangle], spot.barycentric));
  spot.gap = std::copysign(spot.distance, dot(point - spot.position, spot.normal));
  return spot;
}

std::vector<SkinSpot> Wearer::locate(std::span<const Vec3> points) const {
  std::vector<SkinSpot> spots(points.size());
  parallel_for(std::ssize(points), 128, [&](int index) { spots[index] = locate(points[index]); });
  return spots;
}

int Wearer::vertex_at(const TreeHit& spot) const {
  const auto [u, v, w] = spot.barycentric;
  return spot ? skin_.surface.triangles[spot.triangle][u >= v && u >= w ? 0 : v >= w ? 1 : 2] : 0;
}

int Wearer::nearest_vertex(Vec3 point, float reach) const {
  const TreeHit hit = all_.nearest(point, {}, reach);
  return hit ? vertex_at(hit) : -1;
}

float Wearer::depth(Vec3 origin, Vec3 direction) const {
  const TreeHit hit = exposed_.cast(origin, direction);
  return dot(hit.face_normal, direction) > 0 ? hit.distance : infinity;
}

float Wearer::room(const SkinSpot& spot, float reach) const {
  return cast(spot.position + spot.normal * ray_offset, spot.normal, reach).distance;
}

}  // namespace sartor
