// Lights surfaces and the backdrop, for kernels. Colours are linear.
#pragma once

#include "sartor/render/surface_lanes.hpp"

namespace sartor {

template <class Lane>
SARTOR_INLINE Vector3<Lane> grey(Lane value) {
  return {value, value, value};
}

// The share of each light that reaches a point.
template <class Lane>
struct Exposure {
  Lane key, fill, rim, even;
};

// Light that a fold keeps out partly comes back off its walls, in their colour: the sum of that geometric series.
template <class Lane>
SARTOR_INLINE Vector3<Lane> with_bounces(Lane open, Vector3<Lane> colour) {
  const auto channel = [&](Lane albedo) { return open / (Lane(1) - (Lane(1) - open) * min(albedo, Lane(1)) * 0.6F); };
  return {channel(colour.x), channel(colour.y), channel(colour.z)};
}

template <class Lane>
SARTOR_INLINE Vector3<Lane> light_surface(const Studio& studio, const SurfaceLook<Lane>& look, Vector3<Lane> to_eye,
                                          const Exposure<Lane>& exposure) {
  const Lane facing = dot(look.normal, to_eye), grazing = Lane(1) - saturate(facing);
  const Vector3<Lane> mirrored = look.normal * (facing * 2.0F) - to_eye;
  const Lane blur = look.roughness * look.roughness, gloss = Lane(1) - look.roughness;
  const auto even_light = [&](Lane up) { return mix(broadcast<Lane>(studio.bounce), broadcast<Lane>(studio.sky), up); };

  const Lane open = exposure.even * 0.94F + 0.06F;
  Vector3<Lane> diffuse = even_light(look.normal.y * 0.5F + 0.5F) * with_bounces(open, look.colour);
  // A mirror shows the horizon, between the floor and the ceiling, as a darker band.
  const Lane horizon = ease(abs(mirrored.y - 0.15F) * 2.0F + blur * 2.0F);
  Vector3<Lane> reflected = even_light(saturate(mirrored.y + 0.5F)) * (open * (horizon * 0.9F + 0.6F));
  const auto add = [&](const SoftBox& box, Lane share) {
    const Vector3<Lane> direction = broadcast<Lane>(box.direction), light = broadcast<Lane>(box.colour) * share;
    // A wide light reaches a little way round the terminator.
    const Lane cosine = dot(look.normal, direction), wrapped = saturate(cosine * 2.5F + 0.5F);
    diffuse += light * max(cosine, wrapped * wrapped * 0.2F * min(wrapped * 2.0F, Lane(1)));
    // Its reflection has a flat top, and spreads with roughness while keeping its energy.
    const Lane spread = blur * blur * 3.0F + box.size, off = (Lane(1) - dot(mirrored, direction)) / spread;
    const Lane falloff = off * off + 1.0F;
    reflected += light * (saturate(cosine * 3.0F) * 0.64F / (spread * falloff * falloff));
  };
  add(studio.key, exposure.key);
  add(studio.fill, exposure.fill);
  add(studio.rim, exposure.rim);

  // Schlick's Fresnel, which roughness flattens; and on cloth, fibres that stand out catch light at the outline.
  const Lane grazing_cubed = grazing * grazing * grazing;
  const Vector3<Lane> head_on = mix(grey(gloss * 0.025F + 0.02F), look.colour, look.metallic);
  const Vector3<Lane> fresnel = mix(head_on, grey(Lane(1)), grazing_cubed * grazing * grazing * gloss * gloss);
  const Lane sheen = ease(look.roughness * 3.0F - 1.5F) * grazing_cubed * 0.45F;
  const Vector3<Lane> albedo = look.colour + (look.colour * Lane(0.6F) + grey(Lane(0.2F))) * sheen;
  return albedo * diffuse * (grey(Lane(1)) - fresnel) * (Lane(1) - look.metallic) + reflected * fresnel;
}

// Leaves colours alone up to a shoulder, then eases the brightest channel towards 1 with the hue kept.
// Only what is far too bright turns white.
template <class Lane>
SARTOR_INLINE Vector3<Lane> tone_map(Vector3<Lane> colour) {
  constexpr float shoulder = 0.6F, room = 1 - shoulder;
  const Lane peak = max(max(colour.x, colour.y), max(colour.z, Lane(shoulder)));
  const Lane eased = Lane(1) - Lane(room * room) / (peak + (room - shoulder));
  const Lane glare = (peak - eased) * (peak - eased) * 0.25F;
  return mix(colour * (eased / peak), grey(eased), glare / (glare + 1.0F));
}

// The share of a pixel that lies on the joints between floor tiles of unit size. `pixel` is its width in tiles.
template <class Lane>
SARTOR_INLINE Lane joint_coverage(Lane coordinate, Lane pixel) {
  constexpr float joint = 0.012F;
  const Lane blurred = pixel + joint, away = abs(coordinate - floor(coordinate + 0.5F));
  return saturate(Lane(1) - away / blurred) * joint / blurred;
}

// The floor and the backdrop that it melts into, seen at a place among the samples.
template <class Lane>
SARTOR_INLINE Vector3<Lane> light_backdrop(const Studio& studio, const Shade& shade, const View& view,
                                           Vector2<Lane> place) {
  const Vector2<Lane> off{place.x - view.centre.x, place.y - view.centre.y};
  const Vector2<Lane> in_picture{off.x * (0.8F / view.centre.x), off.y * (0.5F / view.centre.y) - 0.05F};
  const Lane off_centre = dot(in_picture, in_picture) * 1.1F + 1.0F;
  const Vector3<Lane> wall = mix(broadcast<Lane>(studio.far_backdrop), broadcast<Lane>(studio.backdrop),
                                 Lane(1) / (off_centre * off_centre * off_centre));

  const float pixel_angle = 1 / length_squared(view.across), above = view.origin.y - studio.floor_height;
  const Vector3<Lane> ray = broadcast<Lane>(view.ahead) + broadcast<Lane>(view.across * pixel_angle) * off.x +
                            broadcast<Lane>(view.down * pixel_angle) * off.y;
  if (above <= 0 || !any(ray.y < Lane(-1e-3F))) return wall;
  const Lane steepness = max(-ray.y, Lane(1e-3F)), depth = Lane(above) / steepness;
  Vector3<Lane> point = broadcast<Lane>(view.origin) + ray * depth;
  point.y = Lane(studio.floor_height);

  // A pool of light lies round the figure, and the floor shows only there.
  const Vector3<Lane> from_figure =
      (point - broadcast<Lane>(shade.floor_contact.view.origin)) / Lane(studio.figure_size);
  const Lane outside = dot(from_figure, from_figure) * 0.3F + 1.0F;
  const Lane pool = ease(steepness * 16.0F - 0.016F) / (outside * outside);

  const float tiles_a_metre = 2 / studio.figure_size;
  const Lane pixel = depth * (2 * sqrt(pixel_angle) * tiles_a_metre);
  const auto joints = [&](Lane coordinate, Lane along_ray, float sideways) {
    return joint_coverage(coordinate * tiles_a_metre, pixel * (abs(along_ray) / steepness + abs(sideways)));
  };
  const Vec3 right = normalize(view.across);
  const Lane joint = max(joints(point.x, ray.x, right.x), joints(point.z, ray.z, right.z));
  const Vector3<Lane> floor = mix(wall, broadcast<Lane>(studio.floor), pool) * (Lane(1) - joint * pool * 0.16F);

  const Lane key = saturate(floor_shadow(shade.floor_key, point)) * (Lane(1) / outside);
  const Lane contact = saturate(floor_shadow(shade.floor_contact, point));
  return floor * mix(grey(Lane(1)), broadcast<Lane>(studio.floor_shadow), key) * (Lane(1) - contact * 0.72F);
}

}  // namespace sartor
