// Reads shadow maps, for kernels.
#pragma once

#include "sartor/core/lane_index.hpp"
#include "sartor/render/shadows.hpp"

namespace sartor {

template <class Lane>
SARTOR_INLINE Lane saturate(Lane value) {
  return clamp(value, Lane(0), Lane(1));
}

// Rises from 0 to 1 as `t` does, level at both ends.
template <class Lane>
SARTOR_INLINE Lane ease(Lane t) {
  t = saturate(t);
  return t * t * (Lane(3) - t * 2.0F);
}

// A point's tangent plane in a depth map. Comparing depths with the plane, not the point, leaves no acne to bias away.
template <class Lane>
struct Receiver {
  Vector2<Lane> place, slope;
  Lane depth;

  SARTOR_INLINE Receiver(const Map& map, Vector3<Lane> position, Vector3<Lane> normal) {
    const Vector4<Lane> projected = map.view.project(position);
    const auto along = [&](Vec3 axis) { return dot(normal, broadcast<Lane>(axis)); };
    const Lane facing = -along(map.view.ahead), least(0.2F * length(map.view.ahead));
    const Lane steepness = select(facing < Lane(0), Lane(-1), Lane(1)) / max(abs(facing), least);
    place = {projected.x, projected.y};
    slope = {along(map.view.across) * steepness, along(map.view.down) * steepness};
    depth = projected.z;
  }

  // How far above the plane, towards the light, is what the map holds at a texel.
  SARTOR_INLINE Lane gap(const Map& map, Lane column, Lane row) const {
    const Lane stored = look_up<Lane>(map.values, to_ints(row * static_cast<float>(map.side) + column));
    return depth + dot(slope, Vector2<Lane>{column + 0.5F, row + 0.5F} - place) - stored;
  }

  SARTOR_INLINE Lane gap(const Map& map, Vector2<Lane> offset) const {
    const Lane side(static_cast<float>(map.side));
    return gap(map, floor_within(place.x + offset.x, side), floor_within(place.y + offset.y, side));
  }
};

// The share of the key light that reaches each point: Fernando, "Percentage-Closer Soft Shadows", 2005.
// `turn` is a unit vector that differs between a pixel's samples but not between pixels, so that they add up to one
// dense filter, without noise.
template <class Lane>
SARTOR_INLINE Lane key_visibility(const Map& map, float spread, const Receiver<Lane>& receiver, Vector2<Lane> turn) {
  constexpr int search_taps = 8, filter_taps = 12;
  constexpr float widest = 22, narrowest = 1.6F, bias = 0.5F;  // Texels.
  const auto next = [&] {                                      // Turns by the golden angle.
    return turn = {turn.x * -0.737369F - turn.y * 0.675490F, turn.x * 0.675490F - turn.y * 0.737369F};
  };

  Lane gaps(0), blockers(0);
  for (int tap = 0; tap < search_taps; ++tap) {
    const float radius = widest * (tap + 0.3F) * (tap + 1.0F) / (search_taps * search_taps);
    const Lane gap = max(receiver.gap(map, next() * Lane(radius)), Lane(0));
    // Only what is inside the cone towards the light can block it.
    const Lane blocks = saturate((gap - bias) * (2 * spread / radius) - 0.5F);
    gaps += gap * blocks, blockers += blocks;
  }
  if (!any(blockers > Lane(0))) return Lane(1);

  const Lane penumbra = min(gaps / (blockers + 0.05F) * spread + narrowest, Lane(widest));
  Lane blocked(0);
  for (int tap = 0; tap < filter_taps; ++tap) {
    const Lane radius = penumbra * sqrt((tap + 0.5F) / filter_taps);
    blocked += saturate(receiver.gap(map, next() * radius) - radius * 0.3F - bias);
  }
  return ease(Lane(1) - blocked * (1.0F / filter_taps));
}

// Bilinear, fading to nothing at the map's edges.
template <class Lane>
SARTOR_INLINE Lane floor_shadow(const Map& map, Vector3<Lane> point) {
  const Vector4<Lane> place = map.view.project(point);
  const auto side = static_cast<float>(map.side);
  const Lane inset = min(min(place.x, Lane(side) - place.x), min(place.y, Lane(side) - place.y));
  if (!any(inset > Lane(0))) return Lane(0);
  const Lane column = floor_within(place.x - 0.5F, Lane(side - 1)), row = floor_within(place.y - 0.5F, Lane(side - 1));
  const Ints<Lane> first = to_ints(row * side + column);
  const auto along_row = [&](const float* values) {
    return mix(look_up<Lane>(values, first), look_up<Lane>(values + 1, first), saturate(place.x - 0.5F - column));
  };
  const Lane shadow = mix(along_row(map.values), along_row(map.values + map.side), saturate(place.y - 0.5F - row));
  return shadow * ease(inset * (6 / side));
}

}  // namespace sartor
