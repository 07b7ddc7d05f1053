#include "sartor/fit/touch.hpp"

#include <utility>

#include "sartor/geometry/triangle.hpp"

namespace sartor {
namespace {

// All in metres.
constexpr float skin_reach = 0.08F, deepest_under_layer = 0.03F;
constexpr float crevice_width = 0.04F, widest_body = 1;

std::array<Vec3, 3> corners_at(const ClothProbe& probe, const Blend& blend, const KeyTable& cloth) {
  return {cloth.at(probe.corners[0], blend), cloth.at(probe.corners[1], blend), cloth.at(probe.corners[2], blend)};
}

void touch_cloth(KeyContact& contact, const ClothProbe& probe, const Surroundings& around) {
  const auto [a, b, c] = corners_at(probe, contact.blend, around.cloth);
  contact.normal = normalize(cross(b - a, c - a)) * std::copysign(1.0F, -probe.clearance);
  contact.shares[3] = -1;
  contact.least = std::abs(probe.clearance);
  const Vec3 under = a * contact.shares[0] + b * contact.shares[1] + c * contact.shares[2];
  contact.slack = dot(contact.normal, under - around.cloth.at(probe.vertex, contact.blend)) - contact.least;
}

bool is_on_border(const TreeHit& hit, const Obstacle& obstacle) {
  const Triangle& t = obstacle.surface.triangles[hit.triangle];
  return std::ranges::all_of(std::array{0, 1, 2},
                             [&](int k) { return hit.barycentric[k] == 0 || obstacle.on_border[t[k]]; });
}

// The clearance that there is room for: a third of a crevice, and less than none where the body overlaps itself.
// A crevice may be impossible to clear, so a contact there is also softer, the more so the more keys it takes.
float room_at(Vec3 spot, KeyContact& contact, ClothProbe& probe, const Surroundings& around) {
  const TreeHit across =
      around.obstacles[0].tree.cast(spot + contact.normal * 2e-4F, contact.normal, contact.blend, widest_body);
  const bool is_buried = dot(across.face_normal, contact.normal) > 0;
  probe.is_in_crevice = probe.is_in_crevice || is_buried || across.distance < crevice_width;
  if (is_buried) return -1;
  if (contact.blend.size > 1)
    contact.stiffness *=
        mix(contact.blend.size < 4 ? 0.1F : 0.03F, 1.0F, smoothstep(0, crevice_width, across.distance));
  return std::min(probe.clearance, across.distance / (probe.obstacle > 0 ? 8 : 3));
}

// Moves the contact to the obstacle's highest vertex under the probe's triangle, which a lattice would miss.
void find_peak(Touch& touch, Vec3& spot, float& gap, const ClothProbe& probe, const Surroundings& around) {
  KeyContact& contact = touch.contact;
  const Obstacle& obstacle = around.obstacles[probe.obstacle];
  const auto [a, b, c] = corners_at(probe, contact.blend, around.cloth);
  Vec3 normal = normalize(cross(b - a, c - a));
  if (dot(normal, contact.normal) < 0) normal = -normal;
  if (dot(normal, contact.normal) < 0.6F) return;

  const float deepest = gap - probe.sag - contact_margin;
  std::span<const int> candidates = obstacle.surface.triangles[touch.triangle];
  for (int step = 0; step < 4 && !candidates.empty(); ++step) {
    for (const int vertex : std::exchange(candidates, {})) {
      const Vec3 peak = obstacle.surface.points.at(vertex, contact.blend);
      if (dot(a - peak, normal) >= gap || dot(a - peak, normal) < deepest) continue;
      const TrianglePoint<float> over = nearest_on_triangle(peak, a, b, c);
      if (std::min({over.projected.x, over.projected.y, over.projected.z}) < 0) continue;
      gap = dot(a - peak, normal);
      spot = peak;
      contact.normal = normal;
      contact.shares = {over.barycentric.x, over.barycentric.y, over.barycentric.z, 0};
      candidates = obstacle.neighbours.of(vertex);
    }
  }
}

void touch_obstacle(Touch& touch, ClothProbe& probe, const Surroundings& around) {
  KeyContact& contact = touch.contact;
  const Obstacle& obstacle = around.obstacles[probe.obstacle];
  const bool is_layer = probe.obstacle > 0;
  const Vec3 point = probe.kind == ClothProbe::Kind::vertex
                         ? around.cloth.at(probe.corners[0], contact.blend)
                         : around.cloth.at(probe.corners, probe.barycentric, contact.blend);
  const TreeHit hit = obstacle.tree.nearest(point, contact.blend, is_layer ? deepest_under_layer : skin_reach);
  if (!hit) return;
  touch.triangle = hit.triangle;
  touch.barycentric = hit.barycentric;
  const float height = dot(point - hit.position, hit.face_normal);
  float gap = std::copysign(hit.distance, height);
  // Beyond a border there is no inside.
  if (gap < -1e-4F &&
      (height > (is_layer ? 0.7F : 0.3F) * gap || (height > 0.999F * gap && is_on_border(hit, obstacle))))
    return;

  contact.normal = hit.distance > 1e-4F ? (point - hit.position) / gap : hit.face_normal;
  // Extreme blends fold the skin over, and what is then inside out says nothing.
  if (gap < 0 && dot(contact.normal, obstacle.rest_normal(hit.triangle)) < 0.2F) return;
  Vec3 spot = hit.position;
  if (probe.kind == ClothProbe::Kind::face && gap < probe.clearance + contact_margin + probe.sag)
    find_peak(touch, spot, gap, probe, around);
  const bool may_lack_room = gap < (probe.is_in_crevice ? probe.clearance + contact_margin : probe.clearance / 2);
  float clearance = may_lack_room ? room_at(spot, contact, probe, around) : probe.clearance;
  if (clearance < 0) return;
  if (contact.blend.size == 0 && !is_layer) clearance *= around.rest_share;
  contact.least = dot(contact.normal, spot) + clearance;
  contact.slack = gap - clearance;
  touch.point = spot + contact.normal * gap;
}

}  // namespace

Touch find_touch(ClothProbe& probe, const Blend& blend, const Surroundings& surroundings) {
  const auto [a, b, c] = probe.corners;
  Touch touch{{.vertices = {a, b, c, probe.vertex},
               .shares = {probe.barycentric.x, probe.barycentric.y, probe.barycentric.z, 0},
               .blend = blend,
               .stiffness = probe.stiffness * importance(blend)}};
  if (probe.kind == ClothProbe::Kind::overlap) {
    touch_cloth(touch.contact, probe, surroundings);
  } else {
    touch_obstacle(touch, probe, surroundings);
  }
  return touch;
}

}  // namespace sartor
