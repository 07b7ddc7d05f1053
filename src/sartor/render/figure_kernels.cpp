// The kernels that run before a picture is shaded: those of raster.hpp, figure.hpp and shadows.hpp.
#include "sartor/core/kernel.hpp"
#include "sartor/render/mipmap_lanes.hpp"
#include "sartor/render/raster_lanes.hpp"
#include "sartor/render/shadow_lanes.hpp"

namespace sartor {
namespace {

// The nearest depth of whatever stops light.
struct TileDepths {
  const PosedFigure& figure;
  alignas(64) float depth[tile_samples];

  SARTOR_INLINE explicit TileDepths(const PosedFigure& posed) : figure(posed) {
    for (float& value : depth) value = infinity;
  }

  template <class Lane>
  SARTOR_INLINE void cover(int at, int triangle, Vector2<Lane> barycentric, Lane z) {
    if (triangle >= figure.first_see_through) [[unlikely]] {
      z = select(stops_light(at, triangle, barycentric), z, Lane(infinity));
    }
    const Lane nearest = load<Lane>(depth + at);
    put(depth + at, select(z < nearest, z, nearest));
  }

  // A veil stops a share of the texels in each block, which the shadow's filter turns into a share of the light.
  template <class Lane>
  SARTOR_INLINE auto stops_light(int at, int triangle, Vector2<Lane> barycentric) const {
    const auto interpolate = [&](const Vec4* values, float Vec4::* member) {
      const auto corner = [&](int k) { return values[figure.clusters.corners[k][triangle]].*member; };
      return barycentric.x * (corner(1) - corner(0)) + barycentric.y * (corner(2) - corner(0)) + corner(0);
    };
    const Finish& finish = figure.finishes[figure.finish_of[triangle]];
    Lane alpha(finish.colour.w);
    if (figure.colours != nullptr) alpha *= interpolate(figure.colours, &Vec4::w);
    if (finish.colour_map.rgba != nullptr) {
      const Vector2<Lane> uv{interpolate(figure.uvs, &Vec4::x), interpolate(figure.uvs, &Vec4::y)};
      alpha *= sample_level<TextureUse::cutout>(finish.colour_map, uv, Ints<Lane>{}).w;
    }
    constexpr float bayer[block_size] = {0, 8, 2, 10, 12, 4, 14, 6, 3, 11, 1, 9, 15, 7, 13, 5};
    const Lane dither = (load<Lane>(bayer + at % block_size) + 0.5F) * (1.0F / block_size);
    return alpha >= (finish.alpha_mode == AlphaMode::mask ? Lane(finish.alpha_cutoff) : dither);
  }
};

// Calls visit(a, b, c) with the corners of each triangle in a vertex's fan.
template <class Visit>
SARTOR_INLINE void for_each_in_fan(const PosedFigure& figure, int vertex, const Visit& visit) {
  const auto& corners = figure.clusters.corners;
  const int fan = figure.fan_of[vertex];
  for (int at = figure.fan_starts[fan]; at < figure.fan_starts[fan + 1]; ++at) {
    const int triangle = figure.fan_triangles[at];
    visit(corners[0][triangle], corners[1][triangle], corners[2][triangle]);
  }
}

// The share of one direction's light that gets past, through a quadratic B-spline so that it moves without steps.
template <class Lane>
SARTOR_INLINE Lane sky_visibility(const Map& map, const Receiver<Lane>& receiver) {
  const Lane limit(map.side - 2.0F);
  const Lane column = floor_within(receiver.place.x - 1.0F, limit), row = floor_within(receiver.place.y - 1.0F, limit);
  const auto spline = [](Lane t) {
    const Lane before = (Lane(1) - t) * (Lane(1) - t) * 0.5F, after = t * t * 0.5F;
    return Vector3<Lane>{before, Lane(1) - before - after, after};
  };
  const Vector3<Lane> across = spline(receiver.place.x - 1.0F - column), down = spline(receiver.place.y - 1.0F - row);
  Lane blocked(0);
  for (int j = 0; j < 3; ++j) {
    for (int i = 0; i < 3; ++i) {
      const Lane gap = receiver.gap(map, column + static_cast<float>(i), row + static_cast<float>(j));
      blocked += across[i] * down[j] * saturate(gap * 0.8F - 0.2F);
    }
  }
  return Lane(1) - blocked;
}

}  // namespace

SARTOR_INLINE void ClusterBoundsKernel::run(int cluster) const {
  Box box;
  for (const int* corners : clusters.corners) {
    for (int k = 0; k < cluster_size; ++k) box.include(clusters.positions[corners[cluster * cluster_size + k]].xyz());
  }
  centres[cluster] = extend(box.centre());
  half_sizes[cluster] = extend(box.size() * 0.5F);
}
SARTOR_KERNEL(ClusterBoundsKernel);

template <class Lane>
SARTOR_INLINE void VisibilityKernel::run_one(int tile) const {
  const int left = tile % tiles_along(columns) * tile_side, top = tile / tiles_along(columns) * tile_side;
  TileVisibility seen;
  seen.clear();
  for (float& depth : seen.beyond) depth = near;
  if (!rasterize_tile<Lane>(clusters, view_of_tile(view, left, top), SamplePattern(0), seen)) return;
  for (int y = 0; y < std::min(tile_side, rows - top); ++y) {
    for (int x = 0; x < std::min(tile_side, columns - left); ++x) {
      const int at = place_in_tile(x, y);
      if (seen.depth[at] == infinity) continue;
      fragments[(top + y) * columns + left + x] = {seen.triangles<float>(at), {seen.u[at], seen.v[at]}, seen.depth[at]};
    }
  }
}
SARTOR_KERNEL(VisibilityKernel);

SARTOR_INLINE void NormalKernel::run(int vertex) const {
  const auto at = [&](int corner) { return figure.clusters.positions[corner].xyz(); };
  Vec3 sum;
  for_each_in_fan(figure, vertex, [&](int a, int b, int c) { sum += cross(at(b) - at(a), at(c) - at(a)); });
  // Areas are squared lengths, and squaring them again would leave a float's range in very small or large models.
  normals[vertex] = extend(normalize(sum / (abs(sum.x) + abs(sum.y) + abs(sum.z) + 1e-36F)));
}
SARTOR_KERNEL(NormalKernel);

template <class Lane>
SARTOR_INLINE void DepthKernel::run_one(int tile) const {
  const int across = tiles_along(maps->side);
  const Map& map = maps[tile / (across * across)];
  const int left = tile % across * tile_side, top = tile / across % across * tile_side;
  const View view = view_of_tile(map.view, left, top);
  TileDepths nearest(figure);
  if (touches_tile(view, figure.clusters)) rasterize_tile<Lane>(figure.clusters, view, SamplePattern(0), nearest);
  for (int y = 0; y < tile_side; ++y) {
    float* row = map.values + (top + y) * map.side + left;
    for (int x = 0; x < tile_side; x += block_side) {
      std::memcpy(row + x, nearest.depth + place_in_tile(x, y), block_side * sizeof(float));
    }
  }
}
SARTOR_KERNEL(DepthKernel);

template <class Lane>
SARTOR_INLINE void OpennessKernel::run(int first) const {
  const Vector3<Lane> position = load<Lane>(figure.clusters.positions + first).xyz();
  const Vector3<Lane> normal = load<Lane>(figure.normals + first).xyz();
  const Vector3<Lane> little = broadcast<Lane>({1e-3F, 1e-3F, 1e-3F});
  Vector3<Lane> lit[2] = {little, little}, offered[2] = {little, little};
  for (int index = 0; index < directions; ++index) {
    const Lane cosine = dot(normal, broadcast<Lane>(skylights[index].direction));
    const Lane visible = sky_visibility(maps[index], Receiver<Lane>(maps[index], position, normal));
    for (int side = 0; side < 2; ++side) {
      const Vector3<Lane> light = broadcast<Lane>(skylights[index].shares) * max(side == 0 ? cosine : -cosine, Lane(0));
      offered[side] += light;
      lit[side] += light * visible;
    }
  }
  const auto share = [](Vector3<Lane> a, Vector3<Lane> b) { return Vector4<Lane>{a.x / b.x, a.y / b.y, a.z / b.z}; };
  put(front + first, share(lit[0], offered[0]));
  put(back + first, share(lit[1], offered[1]));
}
SARTOR_KERNEL(OpennessKernel);

SARTOR_INLINE void SmoothOpennessKernel::run(int vertex) const {
  const Vec4* positions = figure.clusters.positions;
  const float falloff = 1 / (radius * radius);
  Vec4 front_sum, back_sum;
  float total = 0;
  for_each_in_fan(figure, vertex, [&](int a, int b, int c) {
    for (const int other : {a, b, c}) {
      const float weight = max(1 - length_squared(positions[other].xyz() - positions[vertex].xyz()) * falloff, 1e-3F);
      front_sum = front_sum + rough_front[other] * weight;
      back_sum = back_sum + rough_back[other] * weight;
      total += weight;
    }
  });
  front[vertex] = front_sum * (1 / total);
  back[vertex] = back_sum * (1 / total);
}
SARTOR_KERNEL(SmoothOpennessKernel);

template <class Lane>
SARTOR_INLINE void PenumbraKernel::run(int first) const {
  const Lane penumbra = load<Lane>(heights + first) * (penumbra_by_height / width);
  const Lane this_wide_or_more = width > 1 ? saturate(penumbra * 2.0F - 1.0F) : Lane(1);
  put(shadow + first, load<Lane>(shadow + first) + this_wide_or_more - saturate(penumbra - 1.0F));
}
SARTOR_KERNEL(PenumbraKernel);

template <class Lane>
SARTOR_INLINE void BlurKernel::run(int first) const {
  const auto pair = [&](int away) { return load<Lane>(from + first - away) + load<Lane>(from + first + away); };
  put(to + first, (load<Lane>(from + first) * 6.0F + pair(stride) * 4.0F + pair(2 * stride)) * (1.0F / 16));
}
SARTOR_KERNEL(BlurKernel);

}  // namespace sartor
