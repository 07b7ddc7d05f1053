#include "sartor/cloth/contact.hpp"
#include "sartor/core/kernel.hpp"
#include "sartor/geometry/triangle.hpp"

namespace sartor {
namespace {

// All in metres.
constexpr float reach = 0.06F;     // What cloth and skin can close in one step.
constexpr float surprise = 0.01F;  // How much nearer than expected they may come in that time.
constexpr float far_away = 1e6F;
// Cloth caught between an arm and the trunk stays on the one that wears it: the other pushes less, and then lets go.
constexpr float wearer_push = 0.003F, intruder_push = 0.001F, intruder_lets_go = 0.012F;

constexpr int longest_walk = 6;
constexpr float near_enough = 0.1F;  // A walk ends this share of a triangle beyond its edge.

template <class Lane>
SARTOR_INLINE bool may_hold_nearer(Vec4 sphere, Vector3<Lane> point, Lane best) {
  const Lane limit = best + sphere.w;
  return any(length_squared(point - broadcast<Lane>(sphere.xyz())) < limit * limit);
}

// Improves `best` and `triangle` with the seeds of some clusters.
template <class Lane>
SARTOR_INLINE void find_seed(const ColliderView& skin, int begin, int end, Vector3<Lane> point, Lane& best,
                             Lane& triangle) {
  for (int cluster = begin; cluster < end; ++cluster) {
    if (!may_hold_nearer(skin.clusters[cluster], point, best)) continue;
    for (int patch = cluster * branching; patch < (cluster + 1) * branching; ++patch) {
      if (!may_hold_nearer(skin.patches[patch], point, best)) continue;
      Lane nearest(far_away), its_triangle(0);
      for (int seed = patch * branching; seed < (patch + 1) * branching; ++seed) {
        const Lane away = length_squared(point - broadcast<Lane>(skin.seeds[seed].xyz()));
        its_triangle = select(away < nearest, Lane(skin.seeds[seed].w), its_triangle);
        nearest = min(away, nearest);
      }
      nearest = sqrt(nearest);
      triangle = select(nearest < best, its_triangle, triangle);
      best = min(nearest, best);
    }
  }
}

template <class Lane>
struct SkinPoint {
  Lane triangle;
  Vector3<Lane> corners, barycentric, position;

  SARTOR_INLINE Vector3<Lane> sample(const Vec4* values) const {
    return gather_at(values, corners.x).xyz() * barycentric.x + gather_at(values, corners.y).xyz() * barycentric.y +
           gather_at(values, corners.z).xyz() * barycentric.z;
  }
};

// Crosses the edge that `point` lies furthest beyond, until it lies over a face or gets no nearer.
template <class Lane, class Mask>
SARTOR_INLINE SkinPoint<Lane> walk(const ColliderView& skin, Vector3<Lane> point, Lane triangle, Mask walking) {
  SkinPoint<Lane> best{triangle, {Lane(0), Lane(0), Lane(0)}, {Lane(1), Lane(0), Lane(0)}, point};
  Lane best_distance(far_away);
  for (int step = 0; step < longest_walk; ++step) {
    const Vector3<Lane> corners = gather_at(skin.corners, triangle).xyz();
    const Vector3<Lane> a = gather_at(skin.positions, corners.x).xyz(), b = gather_at(skin.positions, corners.y).xyz(),
                        c = gather_at(skin.positions, corners.z).xyz();
    const TrianglePoint<Lane> found = nearest_on_triangle(point, a, b, c);
    const Vector3<Lane> position = a + (b - a) * found.barycentric.y + (c - a) * found.barycentric.z;
    const auto nearer = walking && found.distance_squared < best_distance;
    best = {select(nearer, triangle, best.triangle), select(nearer, corners, best.corners),
            select(nearer, found.barycentric, best.barycentric), select(nearer, position, best.position)};
    best_distance = select(nearer, found.distance_squared, best_distance);

    const auto [u, v, w] = found.projected;
    walking = nearer && min(min(u, v), w) <= (u + v + w) * -near_enough;
    if (!any(walking)) break;
    const Vector4<Lane> across = gather_at(skin.neighbours, triangle);
    triangle = select(u < min(v, w), across.x, select(v < w, across.y, across.z));
  }
  return best;
}

template <class Lane>
struct Touch {
  Vector3<Lane> normal{Lane(0), Lane(1), Lane(0)}, motion{Lane(0), Lane(0), Lane(0)};
  Lane gap = far_away, push = wearer_push;
};

// The nearest skin among some clusters. `worn` is 1 for vertices that belong on it.
template <class Lane>
SARTOR_INLINE Touch<Lane> find_touch(const ColliderView& skin, int begin, int end, Vector3<Lane> point, Lane worn,
                                     Vec4* tracks) {
  const Vector4<Lane> track = load<Lane>(tracks);
  Lane best = min(distance(point, track.xyz()), Lane(reach)), triangle = track.w;
  find_seed(skin, begin, end, point, best, triangle);
  const auto near = best < Lane(reach);
  if (!any(near)) return {};

  const SkinPoint<Lane> found = walk(skin, point, triangle, near);
  const Vector3<Lane> from = found.position, to = found.sample(skin.next_positions);
  put(tracks, extend(select(near, to, track.xyz()), select(near, found.triangle, track.w)));

  const Vector3<Lane> normal = normalize(found.sample(skin.normals));
  const Lane gap = dot(point - from, normal);
  // A walk that ended well to one side, at the rim of a hole for instance, says nothing about being inside.
  const auto faces_point = length_squared(point - from) < gap * gap * 1.5F + 1e-4F;
  const auto is_worn = worn > Lane(0.5F);
  const auto counts = near && faces_point && (is_worn || gap > Lane(-intruder_lets_go));
  return {normal, to - from, select(counts, gap, Lane(far_away)),
          select(is_worn, Lane(wearer_push), Lane(intruder_push))};
}

template <class Lane>
SARTOR_INLINE void record(const ContactView& contact, const Touch<Lane>& touch, Vector3<Lane> point,
                          Vector3<Lane> travel, Lane clearance, float substep_share, int first) {
  const Lane left = touch.gap - clearance + min(dot(touch.normal, travel - touch.motion), Lane(0)) - surprise;
  put(contact.gaps + first, left);
  put(contact.planes + first, extend(touch.normal, dot(touch.normal, point) - touch.gap + clearance));
  put(contact.motions + first, extend(touch.motion * Lane(substep_share), touch.push));
}

}  // namespace

template <class Lane>
SARTOR_INLINE void ContactKernel::run(int first) const {
  const Vector3<Lane> point = load<Lane>(positions + first).xyz();
  const Vector3<Lane> travel = load<Lane>(displacements + first).xyz() * Lane(1 / substep_share);
  const Lane clearance = load<Lane>(clearances + first), sleeve = load<Lane>(sleeves + first);
  record(trunk, find_touch(skin, 0, skin.trunk_clusters, point, 1.0F - sleeve, trunk.tracks + first), point, travel,
         clearance, substep_share, first);

  const Touch<Lane> arm = find_touch(skin, skin.trunk_clusters, skin.all_clusters, point, sleeve, arms.tracks + first);
  const Touch<Lane> ground{.gap = point.y - floor_height};
  const auto lower = ground.gap < arm.gap;
  record(arms,
         {select(lower, ground.normal, arm.normal), select(lower, ground.motion, arm.motion), min(ground.gap, arm.gap),
          select(lower, ground.push, arm.push)},
         point, travel, clearance, substep_share, first);

  if (!any(load<Lane>(holds.stiffnesses + first) > Lane(0))) return;
  const Vector4<Lane> place = load<Lane>(holds.seats + first);
  const SkinPoint<Lane> seat{
      place.x, gather_at(skin.corners, place.x).xyz(), {1.0F - place.y - place.z, place.y, place.z}, point};
  const Vector3<Lane> from = seat.sample(skin.positions) + seat.sample(skin.normals) * clearance;
  const Vector3<Lane> to = seat.sample(skin.next_positions) + seat.sample(skin.next_normals) * clearance;
  put(holds.starts + first, extend(from, place.w));
  put(holds.motions + first, extend((to - from) * Lane(substep_share)));
}
SARTOR_KERNEL(ContactKernel);

}  // namespace sartor
