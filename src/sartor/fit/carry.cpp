#include "sartor/fit/carry.hpp"

#include <numeric>
#include <unordered_map>

#include "sartor/core/parallel.hpp"
#include "sartor/geometry/affine_fit.hpp"
#include "sartor/geometry/topology.hpp"

namespace sartor {
namespace {

constexpr float finest_cell = 0.015F;    // m.
constexpr int levels = 5;                // Each with cells twice as wide as the last.
constexpr float follow_spread = 0.105F;  // m. Close cloth follows the skin's changes that are broader than about this.
constexpr float border_pull = 3, hold_pull = 10;  // Against 1 elsewhere.

// The skin as small patches, each with its area and its mean place, normal and offsets. They run from the lowest up.
struct Patches {
  std::vector<Vec3> places, normals;
  std::vector<float> areas;
  KeyTable means;
};

// Sums whatever falls in one cell and faces one way.
class PatchMaker {
 public:
  PatchMaker(float cell, int keys) : cell_(cell), keys_(keys) {}

  void add(Vec3 place, Vec3 normal, float area, const Triangle& corners, Vec3 shares) {
    const auto index = [&](float x) { return static_cast<std::int64_t>(std::floor(x / cell_)); };
    const int facing = (normal.x > 0 ? 1 : 0) + (normal.y > 0 ? 2 : 0) + (normal.z > 0 ? 4 : 0);
    const std::int64_t cell = ((index(place.x) * 100'003 + index(place.y)) * 100'003 + index(place.z)) * 8 + facing;
    const auto [entry, is_new] = patches_.try_emplace(cell, std::ssize(sums_));
    if (is_new) sums_.emplace_back();
    Sum& sum = sums_[entry->second];
    sum = {sum.place + place * area, sum.normal + normal * area, sum.area + area};
    terms_.push_back({entry->second, corners, shares * area});
  }

  Patches finish(const KeyTable& points) const {
    std::vector<int> order(sums_.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {}, [&](int patch) { return sums_[patch].place.y / sums_[patch].area; });
    Patches patches{.means = KeyTable(std::ssize(order), keys_)};
    for (const auto& [place, normal, area] : pick(sums_, order)) {
      patches.places.push_back(place / area);
      patches.normals.push_back(normal / area);
      patches.areas.push_back(area);
    }
    const std::vector<int> places = inverse_order(order);
    for (const auto& [patch, corners, shares] : terms_) {
      for (int k = 0; k < 3 && shares[k] > 0; ++k)
        patches.means.add(places[patch], points, corners[k], shares[k] / sums_[patch].area);
    }
    return patches;
  }

 private:
  struct Sum {
    Vec3 place, normal;
    float area = 0;
  };
  struct Term {
    int patch;
    Triangle corners;
    Vec3 shares;
  };

  float cell_;
  int keys_;
  std::unordered_map<std::int64_t, int> patches_;
  std::vector<Sum> sums_;
  std::vector<Term> terms_;
};

// Large triangles are sampled all over, so that the result does not depend on how finely the body is meshed.
std::vector<Patches> make_patches(const KeyedSurface& skin) {
  const std::vector<Vec3> rest = skin.points.column(0);
  PatchMaker finest(finest_cell, skin.points.keys());
  for (const Triangle& t : skin.triangles) {
    const Vec3 normal = area_normal(rest, t);
    const int steps = std::min(1 + static_cast<int>(std::sqrt(length(normal)) / (1.5F * finest_cell)), 32);
    const float area = length(normal) / (steps * (steps + 1));
    if (area == 0) continue;
    for_each_inner_point(
        steps, [&](Vec3 shares) { finest.add(interpolate(rest, t, shares), normalize(normal), area, t, shares); });
  }
  std::vector<Patches> pyramid;
  pyramid.push_back(finest.finish(skin.points));
  for (int level = 1; level < levels; ++level) {
    const Patches& fine = pyramid.back();
    PatchMaker coarse(finest_cell * (1 << level), skin.points.keys());
    for (int patch = 0; patch < fine.areas.size(); ++patch)
      coarse.add(fine.places[patch], fine.normals[patch], fine.areas[patch], {patch, patch, patch}, {1, 0, 0});
    pyramid.push_back(coarse.finish(fine.means));
  }
  return pyramid;
}

}  // namespace

KeyTable skin_motion(std::span<const Vec3> points, std::span<const SkinSpot> spots, const KeyedSurface& skin) {
  KeyTable motion(std::ssize(points), skin.points.keys());
  if (motion.keys() == 0) return motion;
  const std::vector<Patches> pyramid = make_patches(skin);
  parallel_for(std::ssize(points), 64, [&](int index) {
    const SkinSpot& spot = spots[index];
    const float radius = 1.5F * spot.distance + 0.04F;
    const Patches& patches = pyramid[std::clamp(std::ilogb(radius / (4 * finest_cell)), 0, levels - 1)];
    const Vec3 point = spot.gap > 0 ? points[index] : spot.position, eye = point + spot.normal * 0.01F;

    float total = 1e-20F;
    const auto first =
        std::ranges::lower_bound(patches.places, point.y - radius, {}, &Vec3::y) - patches.places.begin();
    for (int patch = first; patch < patches.areas.size() && patches.places[patch].y < point.y + radius; ++patch) {
      const float away = length_squared(point - patches.places[patch]);
      if (away >= square(radius)) continue;
      const float facing = std::max(dot(patches.normals[patch], normalize(eye - patches.places[patch])), 1e-4F);
      const float weight = patches.areas[patch] * facing * square((1 - away / square(radius)) / (away + square(0.02F)));
      motion.add(index, patches.means, patch, weight);
      total += weight;
    }
    for (int column = 0; column < motion.columns(); ++column)
      motion.set(index, column, column > 0 ? motion.get(index, column) / total : Vec3{});
  });
  return motion;
}

std::vector<float> find_pulls(const Surface& sheet, std::span<const SkinSpot> spots, std::span<const float> holds) {
  const std::vector<bool> on_border = find_border(sheet.triangles, std::ssize(spots));
  std::vector<float> pulls = vertex_areas(sheet);
  for (int vertex = 0; vertex < pulls.size(); ++vertex) {
    const float looseness = std::min(spots[vertex].distance, 0.5F) / 0.03F;
    pulls[vertex] = (pulls[vertex] + 1e-7F) * ((on_border[vertex] ? border_pull : 1) + holds[vertex] * hold_pull) /
                    (square(follow_spread) * (1 + square(looseness)));
  }
  return pulls;
}

KeyTable broad_motion(std::span<const Vec3> points, const KeyTable& motion, std::span<const float> pulls) {
  KeyTable broad(motion.points(), motion.keys());
  for (int column = 1; column < motion.columns(); ++column) {
    const std::vector<Vec3> offsets = motion.column(column);
    if (2 * std::ranges::count(offsets, Vec3{}) > std::ssize(offsets)) continue;  // A local key has no broad part.
    const Affine map = fit_affine(points, offsets, pulls);
    for (int vertex = 0; vertex < points.size(); ++vertex) broad.set(vertex, column, map * points[vertex]);
  }
  return broad;
}

}  // namespace sartor
