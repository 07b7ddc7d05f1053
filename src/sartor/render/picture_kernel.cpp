#include "sartor/core/kernel.hpp"
#include "sartor/render/light_lanes.hpp"
#include "sartor/render/picture.hpp"
#include "sartor/render/raster_lanes.hpp"

namespace sartor {
namespace {

constexpr int tile_pixels_across = tile_side / samples_across_pixel;
constexpr int most_layers = 24;  // Of see-through surfaces, one behind another.

// For each sample of a block, which way its shadow filter is turned: a quarter turn apart within a pixel.
struct FilterTurns {
  float x[block_size], y[block_size];

  SARTOR_INLINE explicit FilterTurns(float share_of_quarter) {
    const Vec2 first{std::cos(share_of_quarter * pi / 2), std::sin(share_of_quarter * pi / 2)};
    for (int at = 0; at < block_size; ++at) {
      const Vec2 turned = (at % 2 == 0 ? first : Vec2{-first.y, first.x}) * (at / block_side % 2 == 0 ? 1.0F : -1.0F);
      x[at] = turned.x, y[at] = turned.y;
    }
  }
};

template <class Lane, class Mask>
SARTOR_INLINE Exposure<Lane> find_exposure(const PictureKernel& picture, const Corners<Lane>& corners, Mask seen,
                                           const SeenPoint<Lane>& point, Vector2<Lane> turn) {
  const Shade& shade = picture.shade;
  const auto behind = seen && point.side < Lane(0);
  Vector3<Lane> open = corners.interpolate(shade.front_open).xyz();
  if (any(behind)) open = select(behind, corners.interpolate(shade.back_open).xyz(), open);

  const Lane towards_key = dot(point.normal, broadcast<Lane>(picture.studio.key.direction));
  Lane key(0);
  if (any(seen && towards_key > Lane(-0.2F))) {
    // The plane of a point that is turned from the light leans back to the terminator, where it is in the open.
    const Vector3<Lane> normal =
        point.normal + broadcast<Lane>(picture.studio.key.direction) * max(Lane(0.01F) - towards_key, Lane(0));
    const Receiver<Lane> receiver(shade.key, point.position + point.normal * Lane(0.4F * shade.key_texel), normal);
    key = key_visibility(shade.key, picture.studio.key_spread, receiver, turn);
  }
  return {key * saturate(towards_key * 10.0F + 2.0F), open.y, open.z, open.x};
}

// The tone-mapped colours of a lane of samples, and their alphas.
template <class Lane, class Mask>
SARTOR_INLINE Vector4<Lane> shade_samples(const PictureKernel& picture, const TileVisibility& visibility, int at,
                                          Mask seen, const FilterTurns& turns) {
  const Ints<Lane> triangles = visibility.triangles<Lane>(at);
  const Corners<Lane> corners(picture.figure.clusters, triangles,
                              {load<Lane>(visibility.u + at), load<Lane>(visibility.v + at)});
  const SeenPoint<Lane> point = interpolate_point(picture.figure, corners, picture.view);
  const SurfaceLook<Lane> look = sample_finishes(picture.figure, triangles, seen, corners, point);
  const auto shown = look.alpha > Lane(0);
  if (!any(shown)) return {};
  const Vector2<Lane> turn{load<Lane>(turns.x + at % block_size), load<Lane>(turns.y + at % block_size)};
  const Exposure<Lane> exposure = find_exposure(picture, corners, shown, point, turn);
  const Vector3<Lane> colour = tone_map(light_surface(picture.studio, look, point.to_eye, exposure));
  return extend(select(shown, colour, Vector3<Lane>{}), saturate(look.alpha));
}

// Peels the surfaces from front to back until every sample is opaque or has none left, which most are after one.
// Each sample becomes its light so far and the share of the backdrop that still shows. Returns false if none was hit.
template <class Lane>
SARTOR_INLINE bool draw_figure(const PictureKernel& picture, const View& view, Vec4* samples) {
  const SamplePattern pattern(0.25F);
  const FilterTurns turns(static_cast<float>(picture.pass) / picture.passes);
  TileVisibility visibility;
  for (float& depth : visibility.beyond) depth = picture.near;
  for (int layer = 0; layer < most_layers; ++layer) {
    visibility.clear();
    if (!rasterize_tile<Lane>(picture.figure.clusters, view, pattern, visibility)) return layer > 0;
    if (layer == 0) std::fill_n(samples, tile_samples, Vec4{0, 0, 0, 1});
    bool unfinished = false;
    for (int at = 0; at < tile_samples; at += width<Lane>) {
      const Lane depth = load<Lane>(visibility.depth + at);
      const auto seen = depth < Lane(infinity);
      if (!any(seen)) continue;
      const Vector4<Lane> surface = shade_samples<Lane>(picture, visibility, at, seen, turns);
      const Vector4<Lane> so_far = load<Lane>(samples + at);
      const Lane clear = so_far.w * (Lane(1) - surface.w);
      put(samples + at, extend(so_far.xyz() + surface.xyz() * (so_far.w * surface.w), clear));
      // The step is more than the depths of two triangles differ along their shared edge.
      const auto goes_on = seen && clear > Lane(1.0F / 512);
      put(visibility.beyond + at, select(goes_on, depth * 1.00001F, Lane(infinity)));
      unfinished = unfinished || any(goes_on);
    }
    if (!unfinished) break;
  }
  return true;
}

// The means of a row of pixels.
SARTOR_INLINE void resolve_row(const Vec4* samples, int row, Vec4* pixels) {
  for (int column = 0; column < tile_pixels_across; ++column) {
    const Vec4* first = samples + place_in_tile(2 * column, 2 * row);
    pixels[column] = (first[0] + first[1] + first[block_side] + first[block_side + 1]) * 0.25F;
  }
}

// Writes sRGB bytes. A fixed dither of one level keeps the backdrop's slow gradients from banding.
template <class Lane>
SARTOR_INLINE void put_pixels(Pixel* to, int count, Vector3<Lane> colour, Vector2<Lane> place) {
  const Lane phase = place.x * 0.7548777F + place.y * 0.5698403F, dither = phase - floor(phase);
  const auto byte = [&](Lane linear) {
    // A cubic in the fourth root, fitted to the transfer function within a tenth of a level.
    const Lane root = sqrt(sqrt(saturate(linear)));
    const Lane curve = ((root * -0.133651F + 0.948656F) * root + 0.256539F) * root - 0.071545F;
    const Lane encoded = select(linear > Lane(0.0031308F), curve, linear * 12.92F);
    return to_ints(floor_within(encoded * 255.0F + dither, Lane(256)));
  };
  static_assert(std::endian::native == std::endian::little);
  const Ints<Lane> packed = byte(colour.x) | byte(colour.y) << 8 | byte(colour.z) << 16 | 255 << 24;
  if (count >= width<Lane>) {
    std::memcpy(static_cast<void*>(to), &packed, sizeof packed);
  } else {
    std::memcpy(static_cast<void*>(to), &packed, count * sizeof(Pixel));
  }
}

}  // namespace

template <class Lane>
SARTOR_INLINE void PictureKernel::run_one(int tile) const {
  const int across = tiles_along(columns * samples_across_pixel);
  const int left = tile % across * tile_pixels_across, top = tile / across * tile_pixels_across;
  const View tile_view = view_of_tile(view, left * samples_across_pixel, top * samples_across_pixel);
  union Uninitialised {
    SARTOR_INLINE Uninitialised() {}
    Vec4 samples[tile_samples];
  } storage;
  const bool hit = touches_tile(tile_view, figure.clusters) && draw_figure<Lane>(*this, tile_view, storage.samples);

  Vec4 resolved[tile_pixels_across];
  std::fill_n(resolved, tile_pixels_across, Vec4{0, 0, 0, 1});
  for (int y = top; y < std::min(top + tile_pixels_across, rows); ++y) {
    if (hit) resolve_row(storage.samples, y - top, resolved);
    for (int x = left; x < std::min(left + tile_pixels_across, columns); x += width<Lane>) {
      const Vector2<Lane> place{lane_numbers<Lane>() + (x + 0.5F), Lane(y + 0.5F)};
      const Vector4<Lane> front = load<Lane>(resolved + x - left);
      Vector3<Lane> colour = front.xyz();
      if (any(front.w > Lane(0))) {
        colour += light_backdrop(studio, shade, view, place * Lane(samples_across_pixel)) * front.w;
      }
      if (passes > 1) {
        Vec4* sum = sums + y * padded(columns) + x;
        if (pass > 0) colour += load<Lane>(sum).xyz();
        put(sum, extend(colour));
        colour = colour * Lane(1.0F / passes);
      }
      if (pass + 1 == passes) put_pixels(pixels + y * columns + x, columns - x, colour, place);
    }
  }
}
SARTOR_KERNEL(PictureKernel);

}  // namespace sartor
