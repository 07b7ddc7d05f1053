// Rasterizes one tile, for kernels. Edges are homogeneous, so no triangle is ever clipped: Olano and Greer,
// "Triangle Scan Conversion using 2D Homogeneous Coordinates", 1997.
#pragma once

#include "sartor/core/lane_index.hpp"
#include "sartor/render/raster.hpp"

namespace sartor {

// A tile's samples lie in memory in blocks of 4×4, so that a small triangle fills much of a lane.
inline constexpr int block_side = 4;
inline constexpr int tile_samples = tile_side * tile_side;
static_assert(block_side * block_side == block_size);

SARTOR_INLINE int place_in_tile(int x, int y) {
  return (y & -block_side) * tile_side + (x & -block_side) * block_side + (y & 3) * block_side + (x & 3);
}

// Where the samples of a block lie.
struct SamplePattern {
  alignas(64) float x[block_size], y[block_size];
  float twist;

  // A twist of 0 gives a square grid, and 0.25 turns each 2×2 so that its samples share no row or column.
  SARTOR_INLINE explicit SamplePattern(float amount) : twist(amount) {
    for (int at = 0; at < block_size; ++at) {
      const int column = at % block_side, row = at / block_side;
      x[at] = column + 0.5F + (row % 2 == 0 ? twist : -twist);
      y[at] = row + 0.5F + (column % 2 == 0 ? -twist : twist);
    }
  }
};

// The same view, with sample (0, 0) at a tile's corner. Small coordinates keep the edges exact.
SARTOR_INLINE View view_of_tile(View view, int left, int top) {
  view.centre = view.centre - Vec2{static_cast<float>(left), static_cast<float>(top)};
  return view;
}

// Whether each box may reach into the tile.
template <class Lane>
SARTOR_INLINE auto touches_tile(const View& view, Vector3<Lane> centre, Vector3<Lane> half_size) {
  const auto reach = [&](Vec3 row, float line) {
    const Vec3 normal = row + view.ahead * (line * view.perspective);
    return half_size.x * abs(normal.x) + half_size.y * abs(normal.y) + half_size.z * abs(normal.z);
  };
  constexpr float side = tile_side;
  const Vector4<Lane> p = view.project(centre);
  const Lane left = p.x + reach(view.across, view.centre.x), top = p.y + reach(view.down, view.centre.y);
  const Lane right = p.w * side - p.x + reach(view.across, view.centre.x - side);
  const Lane bottom = p.w * side - p.y + reach(view.down, view.centre.y - side);
  return min(min(left, right), min(top, bottom)) >= Lane(0);
}

SARTOR_INLINE bool touches_tile(const View& view, const Clusters& clusters) {
  return clusters.count > 0 && touches_tile(view, clusters.bounds.centre(), clusters.bounds.size() * 0.5F);
}

// Calls visit(lane) for each lane that `mask` holds, with one branch to mispredict rather than one a lane.
template <class Lane, class Mask, class Visit>
SARTOR_INLINE void for_each_lane(Mask mask, const Visit& visit) {
  float flags[width<Lane>];
  put(flags, select(mask, Lane(1), Lane(0)));
  unsigned bits = 0;
  for (int lane = 0; lane < width<Lane>; ++lane) bits |= static_cast<unsigned>(flags[lane]) << lane;
  for (; bits != 0; bits &= bits - 1) visit(std::countr_zero(bits));
}

// One lane of triangles, ready to be drawn one at a time.
template <class Lane>
struct TriangleSetup {
  // Opposite each corner, (a, b, c) such that ax + by + c is in proportion to the corner's weight.
  float edges[3][3][width<Lane>];
  float depths[3][width<Lane>];
  Ints<Lane> ranges[4];  // The first and last column, and the first and last row, that it may cover.

  // Returns which of them may cover a sample.
  SARTOR_INLINE auto prepare(const Vector4<Lane> (&p)[3], float twist) {
    Lane left(infinity), right(-infinity), top(infinity), bottom(-infinity);
    for (int k = 0; k < 3; ++k) {
      const Lane scale = Lane(1) / p[k].w;
      left = min(left, p[k].x * scale), right = max(right, p[k].x * scale);
      top = min(top, p[k].y * scale), bottom = max(bottom, p[k].y * scale);
      put(depths[k], p[k].z);
    }
    // A triangle that passes behind the camera has no bounds.
    const auto in_front = min(min(p[0].w, p[1].w), p[2].w) > Lane(0);
    const Lane slack = select(in_front, Lane(twist + 1.0F / 512), Lane(1e30F));
    constexpr float last = tile_side - 1;
    left = max(-floor(slack + 0.5F - left), Lane(0)), right = min(floor(right - 0.5F + slack), Lane(last));
    top = max(-floor(slack + 0.5F - top), Lane(0)), bottom = min(floor(bottom - 0.5F + slack), Lane(last));
    left = select(in_front, left, Lane(0)), right = select(in_front, right, Lane(last));
    top = select(in_front, top, Lane(0)), bottom = select(in_front, bottom, Lane(last));
    const auto bounded = left <= right && top <= bottom && max(max(p[0].w, p[1].w), p[2].w) > Lane(0);
    if (!any(bounded)) return bounded;

    ranges[0] = to_ints(left), ranges[1] = to_ints(right), ranges[2] = to_ints(top), ranges[3] = to_ints(bottom);
    const Vector3<Lane> q[3] = {{p[0].x, p[0].y, p[0].w}, {p[1].x, p[1].y, p[1].w}, {p[2].x, p[2].y, p[2].w}};
    const Lane volume = dot(q[0], cross(q[1] - q[0], q[2] - q[0]));
    const Lane facing = select(volume > Lane(0), Lane(1), Lane(-1));
    for (int k = 0; k < 3; ++k) prepare_edge(k, q[(k + 1) % 3], (q[(k + 2) % 3] - q[(k + 1) % 3]) * facing);
    return bounded && abs(volume) > Lane(0);
  }

  // Each edge moves outwards by more than rounding can move it back, so no sample falls between two triangles.
  SARTOR_INLINE void prepare_edge(int k, Vector3<Lane> from, Vector3<Lane> along) {
    const Vector3<Lane> line = cross(from, along);
    const Lane rounding = (abs(from.x * along.y) + abs(from.y * along.x)) * 0x1p-22F;
    put(edges[k][0], line.x);
    put(edges[k][1], line.y);
    put(edges[k][2], line.z + (abs(line.x) + abs(line.y)) * 0x1p-11F + rounding);
  }

  template <class Target>
  SARTOR_INLINE void draw(int lane, int triangle, const SamplePattern& pattern, Target& target) const {
    int range[4][width<Lane>];
    std::memcpy(range, ranges, sizeof range);
    Vector3<Lane> lines[3];
    for (int k = 0; k < 3; ++k) lines[k] = broadcast<Lane>({edges[k][0][lane], edges[k][1][lane], edges[k][2][lane]});
    const float z = depths[0][lane], z_by_u = depths[1][lane] - z, z_by_v = depths[2][lane] - z;
    const int left = range[0][lane] & -block_side, right = range[1][lane];
    const int top = range[2][lane] & -block_side, bottom = range[3][lane];

    // One loop over all the blocks has one exit to mispredict.
    for (int column = left, row = top; row <= bottom;) {
      for (int first = 0; first < block_size; first += width<Lane>) {
        const Lane x = load<Lane>(pattern.x + first) + static_cast<float>(column);
        const Lane y = load<Lane>(pattern.y + first) + static_cast<float>(row);
        Lane weights[3];
        for (int k = 0; k < 3; ++k) weights[k] = lines[k].x * x + (lines[k].y * y + lines[k].z);
        const Lane scale = Lane(1) / (weights[0] + weights[1] + weights[2]);
        const Vector2<Lane> barycentric{weights[1] * scale, weights[2] * scale};
        const auto inside = min(min(weights[0], weights[1]), weights[2]) >= Lane(0);
        const Lane depth = select(inside, barycentric.x * z_by_u + (barycentric.y * z_by_v + z), Lane(infinity));
        target.cover(row * tile_side + column * block_side + first, triangle, barycentric, depth);
      }
      const int wraps = -static_cast<int>(column + block_side > right);
      row += block_side & wraps;
      column += block_side + ((left - block_side - column) & wraps);
    }
  }
};

// Calls target.cover(place, triangle, barycentric, depth) for each lane of samples that a triangle may cover, in the
// order of the triangles. Samples that it misses have an infinite depth. Returns whether there was any call.
template <class Lane, class Target>
SARTOR_INLINE bool rasterize_tile(const Clusters& clusters, const View& view, const SamplePattern& pattern,
                                  Target& target) {
  bool drawn = false;
  const auto draw_cluster = [&](int cluster) {
    for (int first = cluster * cluster_size; first < (cluster + 1) * cluster_size; first += width<Lane>) {
      Vector4<Lane> corners[3];
      for (int k = 0; k < 3; ++k) {
        corners[k] = view.project(gather<Lane>(clusters.positions, clusters.corners[k] + first).xyz());
      }
      TriangleSetup<Lane> setup{};
      for_each_lane<Lane>(setup.prepare(corners, pattern.twist), [&](int lane) {
        setup.draw(lane, first + lane, pattern, target);
        drawn = true;
      });
    }
  };
  for (int first = 0; first < clusters.count; first += width<Lane>) {
    const auto touching =
        touches_tile(view, load<Lane>(clusters.centres + first).xyz(), load<Lane>(clusters.half_sizes + first).xyz());
    if (!any(touching)) continue;
    for_each_lane<Lane>(touching, [&](int lane) {
      if (first + lane < clusters.count) draw_cluster(first + lane);
    });
  }
  return drawn;
}

// The visibility buffer of a tile: for each sample, the nearest surface beyond a depth of its own.
struct TileVisibility {
  alignas(64) float beyond[tile_samples];
  alignas(64) float depth[tile_samples];
  alignas(64) float u[tile_samples], v[tile_samples];
  alignas(64) float triangle_bits[tile_samples];  // An int's bits, so that one mask serves all four.

  SARTOR_INLINE void clear() {
    for (int at = 0; at < tile_samples; ++at) depth[at] = infinity, u[at] = v[at] = triangle_bits[at] = 0;
  }

  template <class Lane>
  SARTOR_INLINE void cover(int at, int triangle, Vector2<Lane> barycentric, Lane z) {
    const auto nearer = z < load<Lane>(depth + at) && z > load<Lane>(beyond + at);
    const auto keep = [&](float* to, Lane value) { put(to + at, select(nearer, value, load<Lane>(to + at))); };
    keep(depth, z);
    keep(u, barycentric.x);
    keep(v, barycentric.y);
    keep(triangle_bits, Lane(std::bit_cast<float>(triangle)));
  }

  // Triangle 0 where nothing is seen.
  template <class Lane>
  SARTOR_INLINE Ints<Lane> triangles(int at) const {
    Ints<Lane> indices;
    std::memcpy(&indices, triangle_bits + at, sizeof indices);
    return indices;
  }
};

}  // namespace sartor
