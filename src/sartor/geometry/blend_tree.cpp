#include "sartor/geometry/blend_tree.hpp"

#include "sartor/core/launch.hpp"
#include "sartor/geometry/topology.hpp"

namespace sartor {
namespace {

constexpr float farthest = 1e6F;   // m, that a query looks.
constexpr float far_away = 1e15F;  // Where the children that a node lacks are put. Its square is still a float.

// fill(node, column, block) writes one block.
template <class Fill>
BlendTree::Level make_level(int nodes, int columns, int coordinates, const Fill& fill) {
  BlendTree::Level level{coordinates * block_size};
  level.coordinates.reserve((std::size_t{1} * nodes * columns + 1) * level.width);
  level.coordinates.resize(level.width);
  std::vector<float> block(level.width);
  for (int node = 0; node < nodes; ++node) {
    for (int column = 0; column < columns; ++column) {
      fill(node, column, block.data());
      const bool is_zero = std::ranges::all_of(block, [](float value) { return value == 0; });
      level.blocks.push_back(is_zero ? 0 : std::ssize(level.coordinates) / level.width);
      if (!is_zero) level.coordinates.insert(level.coordinates.end(), block.begin(), block.end());
    }
  }
  return level;
}

BlendTree::Level bound(const BlendTree::Level& below, int columns) {
  const int children = std::ssize(below.blocks) / columns;
  return make_level(padded(children) / block_size, columns, 6, [&](int node, int column, float* block) {
    for (int slot = 0; slot < block_size; ++slot) {
      const int child = node * block_size + slot;
      const float* values =
          &below.coordinates[child < children ? std::size_t{1} * below.blocks[child * columns + column] * below.width
                                              : 0];
      for (int axis = 0; axis < 3; ++axis) {
        float low = far_away, high = -far_away;
        for (int row = axis * block_size; row < below.width; row += 3 * block_size) {
          for (const float value : std::span(values + row, block_size)) {
            low = std::min(low, value);
            high = std::max(high, value < far_away ? value : high);
          }
        }
        const bool is_missing = child >= children && column == 0;
        block[axis * block_size + slot] = is_missing ? far_away : low;
        block[(axis + 3) * block_size + slot] = is_missing ? far_away : high;
      }
    }
  });
}

}  // namespace

BlendTree::BlendTree(const KeyedSurface& surface) : columns_(surface.points.columns()) {
  if (surface.triangles.empty()) return;
  const std::vector<Vec3> rest = surface.points.column(0);
  std::vector<Vec3> centres;
  for (const Triangle& t : surface.triangles) centres.push_back(centroid(rest, t));
  order_ = cluster_order(centres, block_size);
  order_.resize(padded(std::ssize(order_)), order_.back());

  levels_.push_back(make_level(std::ssize(order_) / block_size, columns_, 9, [&](int leaf, int column, float* block) {
    for (int slot = 0; slot < block_size; ++slot) {
      for (int row = 0; const int vertex : surface.triangles[order_[leaf * block_size + slot]]) {
        const Vec3 value = surface.points.get(vertex, column);
        for (int axis = 0; axis < 3; ++axis) block[row++ * block_size + slot] = value[axis];
      }
    }
  }));
  do {
    levels_.push_back(bound(levels_.back(), columns_));
  } while (levels_.back().blocks.size() > columns_);
}

TreeHit BlendTree::nearest(Vec3 point, const Blend& blend, float reach) const {
  return search(point, {}, blend, reach);
}

TreeHit BlendTree::cast(Vec3 origin, Vec3 direction, const Blend& blend, float reach) const {
  return direction == Vec3{} ? TreeHit{} : search(origin, direction, blend, reach);
}

TreeHit BlendTree::search(Vec3 point, Vec3 direction, const Blend& blend, float reach) const {
  TreeHit hit;
  if (levels_.empty() || !(length(point) + length(direction) < farthest)) return hit;
  launch_here(Query{this, &blend, point, direction, std::min(reach, farthest), &hit}, 0, 1);
  return hit;
}

}  // namespace sartor
