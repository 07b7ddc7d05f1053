#include "sartor/core/kernel.hpp"
#include "sartor/geometry/blend_tree.hpp"
#include "sartor/geometry/triangle.hpp"

namespace sartor {
namespace {

constexpr int deepest = 8;
constexpr float missed = 1e30F;

// One score for each child of a node; lower is nearer.
struct alignas(64) Scores {
  float values[block_size];

  // Scores are not negative, so their bits sort as they do, and the lowest four can carry the child's number.
  SARTOR_INLINE int lowest() const {
    int best = std::numeric_limits<int>::max();
    for (int child = 0; child < block_size; ++child)
      best = std::min(best, (std::bit_cast<int>(values[child]) & 0x7FFFFFF0) | child);
    return best & 15;
  }
};

// The first `count` vectors of a node's children from `first` on, with the blend's keys added.
template <class Lane, int count>
SARTOR_INLINE std::array<Vector3<Lane>, count> blended(const BlendTree::Level& level, const int* blocks,
                                                       const Blend& blend, int first) {
  const auto block = [&](int column) { return level.coordinates.data() + std::size_t{48} * count * blocks[column]; };
  const auto read = [&](const float* from, int index) -> Vector3<Lane> {
    from += first + 3 * index * block_size;
    return {load<Lane>(from), load<Lane>(from + block_size), load<Lane>(from + 2 * block_size)};
  };
  std::array<Vector3<Lane>, count> sums;
  for (int index = 0; index < count; ++index) sums[index] = read(block(0), index);
  for (int k = 0; k < blend.size; ++k) {
    const float* offsets = block(blend.columns[k]);
    for (int index = 0; index < count; ++index) sums[index] += read(offsets, index) * Lane(blend.weights[k]);
  }
  return sums;
}

// Scores are squared distances.
template <class Lane>
struct PointSearch {
  Vector3<Lane> point;

  SARTOR_INLINE Lane box(Vector3<Lane> low, Vector3<Lane> high) const {
    const Vector3<Lane> under = low - point, over = point - high;
    const Lane zero(0);
    return length_squared(Vector3<Lane>{max(max(under.x, over.x), zero), max(max(under.y, over.y), zero),
                                        max(max(under.z, over.z), zero)});
  }

  SARTOR_INLINE Lane triangle(Vector3<Lane> a, Vector3<Lane> b, Vector3<Lane> c) const {
    const Vector3<Lane> normal = cross(b - a, c - a);
    const Lane height = dot(normal, point - a), away = nearest_on_triangle(point, a, b, c).distance_squared;
    return away * 1.001F - min(height * height / (dot(normal, normal) + 1e-30F), away) * 0.001F;
  }
};

// Scores are distances along the ray.
template <class Lane>
struct RaySearch {
  Vector3<Lane> origin, direction, reciprocal;

  SARTOR_INLINE Lane box(Vector3<Lane> low, Vector3<Lane> high) const {
    const Vector3<Lane> a = (low - origin) * reciprocal, b = (high - origin) * reciprocal;
    const Lane enter = max(max(min(a.x, b.x), min(a.y, b.y)), max(min(a.z, b.z), Lane(0)));
    const Lane leave = min(min(max(a.x, b.x), max(a.y, b.y)), max(a.z, b.z));
    return select(enter <= leave + 1e-6F, enter, Lane(missed));
  }

  // Möller and Trumbore (1997), with a hair of overlap so that no ray slips between two triangles.
  SARTOR_INLINE Lane triangle(Vector3<Lane> a, Vector3<Lane> b, Vector3<Lane> c) const {
    const Vector3<Lane> ab = b - a, ac = c - a, from = origin - a, p = cross(direction, ac), q = cross(from, ab);
    const Lane scale = Lane(1) / dot(ab, p), u = dot(from, p) * scale, v = dot(direction, q) * scale;
    const Lane along = dot(ac, q) * scale, overlap(-1e-4F);
    return select((u >= overlap) & (v >= overlap) & (1.0F - u - v >= overlap) & (along >= Lane(0)), along,
                  Lane(missed));
  }
};

// The place in level 0 of the triangle that scores lowest, if under `best`; else -1. Nearer children go first.
template <class Lane, class Search>
SARTOR_INLINE int descend(std::span<const BlendTree::Level> levels, int columns, const Blend& blend,
                          const Search& search, float& best) {
  Scores scores[deepest];
  int nodes[deepest], found = -1;
  const auto open = [&](int depth, int node) {
    const int* blocks = levels[depth].blocks.data() + node * columns;
    nodes[depth] = node;
    for (int first = 0; first < block_size; first += width<Lane>) {
      if (depth == 0) {
        const auto [a, b, c] = blended<Lane, 3>(levels[0], blocks, blend, first);
        put(scores[0].values + first, search.triangle(a, b, c));
      } else {
        const auto [low, high] = blended<Lane, 2>(levels[depth], blocks, blend, first);
        put(scores[depth].values + first, search.box(low, high));
      }
    }
  };

  int depth = std::ssize(levels) - 1;
  for (open(depth, 0); depth < std::ssize(levels);) {
    const int child = scores[depth].lowest(), place = nodes[depth] * block_size + child;
    if (!(scores[depth].values[child] < best)) {
      ++depth;
    } else if (depth == 0) {
      best = scores[depth++].values[child];
      found = place;
    } else {
      scores[depth].values[child] = missed;
      open(--depth, place);
    }
  }
  return found;
}

}  // namespace

template <class Lane>
void BlendTree::Query::run_one(int /*unused*/) const {
  const bool is_ray = direction != Vec3{};
  const auto reciprocal = [](float x) { return 1 / (abs(x) > 1e-12F ? x : 1e-12F); };
  float best = is_ray ? reach : reach * reach;
  const int place =
      is_ray ? descend<Lane>(tree->levels_, tree->columns_, *blend,
                             RaySearch<Lane>{broadcast<Lane>(point), broadcast<Lane>(direction),
                                             broadcast<Lane>({reciprocal(direction.x), reciprocal(direction.y),
                                                              reciprocal(direction.z)})},
                             best)
             : descend<Lane>(tree->levels_, tree->columns_, *blend, PointSearch<Lane>{broadcast<Lane>(point)}, best);
  if (place < 0) return;

  const Level& leaves = tree->levels_[0];
  const auto [a, b, c] =
      blended<float, 3>(leaves, &leaves.blocks[place / block_size * tree->columns_], *blend, place % block_size);
  const Vec3 weights = nearest_on_triangle(is_ray ? point + direction * best : point, a, b, c).barycentric;
  const Vec3 position = a * weights.x + b * weights.y + c * weights.z;
  *hit = {tree->order_[place], weights, position, normalize(cross(b - a, c - a)),
          is_ray ? best : distance(point, position)};
}

SARTOR_KERNEL(BlendTree::Query);

}  // namespace sartor
