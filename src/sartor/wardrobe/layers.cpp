#include "sartor/wardrobe/layers.hpp"

#include <unordered_map>

#include "sartor/core/parallel.hpp"

namespace sartor {
namespace {

// All in metres.
constexpr float loosest_layer = 0.15F;  // How far outside the outer layer the inner may start.
constexpr float nearby = 0.03F;         // Layers further apart than this at rest do not meet under a key.
constexpr float pressed_gap = 0.005F;   // Between the skin and a layer that is pressed flat.
constexpr float spread = 0.05F;         // How far a push carries.
constexpr float good_enough = 0.0004F;

constexpr int most_passes = 4;

// A line out from the skin through a vertex.
struct Plumb {
  Vec3 foot, direction;
  float height = 0;  // m, of the vertex.
  float room = 0;    // m along it within which cloth belongs to this skin rather than to skin across a gap.
};

Plumb plumb_through(Vec3 point, const Wearer& wearer) {
  const SkinSpot spot = wearer.locate(point);
  // Close to the skin its facets would show in the line to the point.
  const Vec3 direction = normalize((point - spot.position) * std::copysign(1.0F, spot.gap) + spot.normal * 0.01F);
  const Vec3 foot = point - direction * std::max(spot.gap, 0.0F);
  const float across =
      wearer.cast(point + direction * (0.001F - std::min(spot.gap, 0.0F)), direction, 2 * loosest_layer).distance;
  return {foot, direction, std::max(spot.gap, 0.0F),
          std::max(spot.gap, 0.0F) + std::min((across - spot.gap) / 2, loosest_layer)};
}

// A point on each layer, one over the other.
struct Stack {
  Triangle inner{}, outer{};
  Vec3 inner_shares, outer_shares;
  Vec3 direction;  // Zero if there is no stack.
};

// The layer's hit that is nearest the skin, or farthest.
TreeHit layer_along(const BlendTree& layer, const Plumb& plumb, float reach, bool farthest) {
  TreeHit found;
  for (float from = -0.01F; from < reach;) {
    const TreeHit hit = layer.cast(plumb.foot + plumb.direction * from, plumb.direction, {}, reach - from);
    if (!hit) break;
    found = hit;
    from = farthest ? from + hit.distance + 1e-4F : reach;
  }
  return found;
}

// Where the two layers overlap, seen from the vertices of each.
std::vector<Stack> find_stacks(const KeyedSurface& inner, const KeyedSurface& outer, const Wearer& wearer) {
  const Surface below = inner.at(), above = outer.at();
  std::vector<Stack> stacks;
  for (const bool from_inner : {true, false}) {
    const Surface &own = from_inner ? below : above, &other = from_inner ? above : below;
    const BlendTree tree(without_keys(other));
    const std::size_t first = stacks.size();
    stacks.resize(first + own.positions.size());
    parallel_for(std::ssize(own.positions), 128, [&](int vertex) {
      if (!tree.nearest(own.positions[vertex], {}, loosest_layer)) return;
      const Plumb plumb = plumb_through(own.positions[vertex], wearer);
      const float reach = from_inner ? std::min(plumb.room, plumb.height + nearby) : plumb.room;
      const TreeHit hit = layer_along(tree, plumb, reach, !from_inner);
      if (!hit || std::abs(dot(hit.face_normal, plumb.direction)) < 0.3F) return;
      const Triangle at{vertex, vertex, vertex}, &t = other.triangles[hit.triangle];
      stacks[first + vertex] = from_inner ? Stack{at, t, {1, 0, 0}, hit.barycentric, plumb.direction}
                                          : Stack{t, at, hit.barycentric, {1, 0, 0}, plumb.direction};
    });
  }
  std::erase_if(stacks, [](const Stack& stack) { return stack.direction == Vec3{}; });
  return stacks;
}

// How far the outer layer is over the inner at rest, and then what each key adds to that.
void measure(const Stack& stack, const KeyTable& inner, const KeyTable& outer, std::span<float> heights) {
  for (int column = 0; column < heights.size(); ++column) {
    Vec3 apart;
    for (int k = 0; k < 3; ++k)
      apart += outer.get(stack.outer[k], column) * stack.outer_shares[k] -
               inner.get(stack.inner[k], column) * stack.inner_shares[k];
    heights[column] = dot(apart, stack.direction);
  }
}

// What each vertex of a layer is asked to move by in each column, along one direction.
class Pushes {
 public:
  Pushes(int vertices, int columns) : columns_(columns), amounts_(vertices * columns), directions_(vertices) {}

  void ask(const Triangle& corners, Vec3 direction, std::span<const float> amounts) {
    if (std::ranges::max(amounts) < good_enough) return;
    for (const int vertex : corners) {
      directions_[vertex] += direction;
      for (int column = 0; column < columns_; ++column) raise(amounts_[vertex * columns_ + column], amounts[column]);
    }
  }

  // Each vertex takes the largest push near it, faded with distance, but no more than `limit(vertex)`.
  // Returns whether any was asked for.
  template <class Limit>
  bool apply(KeyTable& points, const Limit& limit) const {
    const std::vector<Vec3> positions = points.column(0);
    std::unordered_map<std::int64_t, std::vector<int>> cells;
    const auto cell_of = [](Vec3 p) {
      const auto index = [](float x) {
        return static_cast<std::int64_t>(std::floor(std::clamp(x / (2 * spread), -1e5F, 1e5F)));
      };
      return (index(p.x) * 400'009 + index(p.y)) * 400'009 + index(p.z);
    };
    for (int vertex = 0; vertex < positions.size(); ++vertex) {
      for (int corner = 0; corner < 8 && directions_[vertex] != Vec3{}; ++corner) {
        const Vec3 step{(corner & 1) != 0 ? spread : -spread, (corner & 2) != 0 ? spread : -spread,
                        (corner & 4) != 0 ? spread : -spread};
        cells[cell_of(positions[vertex] + step)].push_back(vertex);
      }
    }
    parallel_ranges(std::ssize(positions), 128, [&](int begin, int end) {
      std::vector<float> amounts(columns_);
      for (int vertex = begin; vertex < end; ++vertex) {
        const auto cell = cells.find(cell_of(positions[vertex]));
        if (cell == cells.end()) continue;
        const Vec3 direction = gather(positions, vertex, cell->second, amounts);
        const float most = direction == Vec3{} ? 0 : limit(vertex);
        for (int column = 0; column < columns_; ++column)
          points.add(vertex, column, direction * std::min(amounts[column], most));
      }
    });
    return !cells.empty();
  }

 private:
  static void raise(float& value, float floor) { value = value > floor ? value : floor; }

  // Opposite pushes, as on the two sides of an armpit, cancel.
  Vec3 gather(std::span<const Vec3> positions, int vertex, std::span<const int> sources,
              std::span<float> amounts) const {
    std::ranges::fill(amounts, 0);
    Vec3 direction;
    float total = 1e-20F;
    for (const int source : sources) {
      const float away = length_squared(positions[source] - positions[vertex]) / square(spread);
      if (away >= 1) continue;
      const float fade = square(1 - away), weight = fade / (away + 0.02F);
      direction += normalize(directions_[source]) * weight;
      total += weight;
      for (int column = 0; column < columns_; ++column)
        raise(amounts[column], amounts_[source * columns_ + column] * fade);
    }
    return direction / std::max(length(direction), 0.7F * total);
  }

  int columns_;
  std::vector<float> amounts_;
  std::vector<Vec3> directions_;
};

}  // namespace

void press_under(KeyedSurface& inner, const KeyedSurface& outer, const Wearer& wearer) {
  Pushes pushes(inner.points.points(), 1);
  for (const Stack& stack : find_stacks(inner, outer, wearer)) {
    std::array<float, 1> excess{};
    measure(stack, inner.points, outer.points, excess);
    excess[0] = layer_clearance - excess[0];
    pushes.ask(stack.inner, -stack.direction, excess);
  }
  const std::vector<Vec3> rest = inner.points.column(0);
  pushes.apply(inner.points, [&](int vertex) { return std::max(wearer.locate(rest[vertex]).gap - pressed_gap, 0.0F); });

  // What has lost its slack must follow the skin that much more closely.
  const Skin& skin = wearer.skin();
  for (int vertex = 0; vertex < rest.size() && inner.points.keys() > 0; ++vertex) {
    const float pressed = distance(rest[vertex], inner.points.get(vertex, 0));
    if (pressed == 0) continue;
    const SkinSpot spot = wearer.locate(rest[vertex]);
    for (int column = 1; column < inner.points.columns(); ++column) {
      const Vec3 theirs =
          interpolate(skin.keys[column - 1].positions, skin.surface.triangles[spot.triangle], spot.barycentric);
      inner.points.set(vertex, column,
                       mix(inner.points.get(vertex, column), theirs, std::min(pressed / spot.distance, 1.0F)));
    }
  }
}

void lift_over(KeyedSurface& outer, const KeyedSurface& inner, const Wearer& wearer) {
  const std::vector<Stack> stacks = find_stacks(inner, outer, wearer);
  std::vector<float> needs(outer.points.columns());
  for (int pass = 0; pass < most_passes; ++pass) {
    Pushes pushes(outer.points.points(), std::ssize(needs));
    for (const Stack& stack : stacks) {
      measure(stack, inner.points, outer.points, needs);
      // The keys that close the gap may together use up what it has to spare, each in proportion.
      const float spare = std::max(needs[0] - layer_clearance, 0.0F);
      float closing = 1e-9F;
      for (float& need : std::span(needs).subspan(1)) closing += need = std::max(-need, 0.0F);
      for (float& need : std::span(needs).subspan(1)) need *= std::max(1 - spare / closing, 0.0F);
      needs[0] = std::max(layer_clearance - needs[0], 0.0F);
      pushes.ask(stack.outer, stack.direction, needs);
    }
    if (!pushes.apply(outer.points, [](int) { return infinity; })) break;
  }
}

}  // namespace sartor
