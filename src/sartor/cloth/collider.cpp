#include "sartor/cloth/collider.hpp"

#include <map>

#include "sartor/geometry/topology.hpp"

namespace sartor {
namespace {

constexpr float seed_spacing = 0.02F;  // m.

// One seed for each cell of a grid and each way that skin faces in it, so that both sides of a finger get theirs.
std::vector<Seed> spread_seeds(const Skin& skin, bool on_arms) {
  const Surface& surface = skin.surface;
  std::map<std::array<int, 4>, std::pair<float, Seed>> cells;
  for (int triangle = 0; triangle < surface.triangles.size(); ++triangle) {
    const Triangle& t = surface.triangles[triangle];
    if (skin.on_arm[t[0]] != on_arms) continue;
    const Vec3 normal = area_normal(surface.positions, t);
    const int axis = std::ranges::max({0, 1, 2}, {}, [&](int k) { return std::abs(normal[k]); });
    const int steps = 1 + static_cast<int>(1.5F * longest_side(surface.positions, t) / seed_spacing);
    for (int i = 0; i < steps; ++i) {
      for (int j = 0; i + j < steps; ++j) {
        const float u = (i + 1 / 3.0F) / steps, v = (j + 1 / 3.0F) / steps;
        const Seed seed{triangle, t, {1 - u - v, u, v}};
        const Vec3 place = interpolate(surface.positions, t, seed.barycentric) / seed_spacing;
        const Vec3 cell{std::round(place.x), std::round(place.y), std::round(place.z)};
        const std::array key{static_cast<int>(cell.x), static_cast<int>(cell.y), static_cast<int>(cell.z),
                             2 * axis + (normal[axis] > 0 ? 1 : 0)};
        auto& best = cells.try_emplace(key, infinity, seed).first->second;
        if (distance(place, cell) < best.first) best = {distance(place, cell), seed};
      }
    }
  }

  std::vector<Seed> seeds;
  std::vector<Vec3> places;
  for (const auto& [key, best] : cells) {
    seeds.push_back(best.second);
    places.push_back(interpolate(surface.positions, best.second.corners, best.second.barycentric));
  }
  seeds = pick(seeds, cluster_order(places));
  while (seeds.size() % (branching * branching) != 0) seeds.push_back(seeds.back());
  return seeds;
}

Vec4 as_floats(const Triangle& t) {
  return {static_cast<float>(t[0]), static_cast<float>(t[1]), static_cast<float>(t[2]), 0};
}

}  // namespace

Collider::Collider(const Skin& skin)
    : rest_(skin.surface.positions.begin(), skin.surface.positions.end()),
      influences_(skin.influences.begin(), skin.influences.end()),
      positions_(padded(std::ssize(rest_))),
      normals_(positions_),
      next_positions_(positions_),
      next_normals_(positions_),
      rings_(make_sparse(std::ssize(rest_), ring_entries(skin.surface))) {
  const Edges edges = find_edges(skin.surface.triangles);
  for (int triangle = 0; triangle < skin.surface.triangles.size(); ++triangle) {
    Triangle opposite;
    for (int k = 0; k < 3; ++k) {
      const int side = 3 * triangle + (k + 1) % 3;
      const auto sides = edges.sides_on(edges.of_side[side]);
      opposite[k] = (sides.front() == side ? sides.back() : sides.front()) / 3;
    }
    corners_.push_back(as_floats(skin.surface.triangles[triangle]));
    neighbours_.push_back(as_floats(opposite));
  }

  for (const bool on_arms : {false, true}) {
    const std::vector<Seed> seeds = spread_seeds(skin, on_arms);
    seed_places_.insert(seed_places_.end(), seeds.begin(), seeds.end());
    if (!on_arms) trunk_clusters_ = std::ssize(seeds) / (branching * branching);
  }
  seeds_.resize(seed_places_.size());
  patches_.resize(seeds_.size() / branching);
  clusters_.resize(patches_.size() / branching);
}

void Collider::advance(std::span<const Affine> matrices) {
  std::swap(positions_, next_positions_);
  std::swap(normals_, next_normals_);
  launch(PoseKernel{rest_.data(), influences_.data(), matrices.data(), next_positions_.data()}, std::ssize(rest_), 512);
  launch(SkinNormalKernel{rings_.rows(), next_positions_.data(), next_normals_.data()}, std::ssize(rest_), 512);
  launch(PatchKernel{seed_places_.data(), positions_.data(), seeds_.data(), patches_.data()}, std::ssize(patches_), 32);
  launch(ClusterKernel{patches_.data(), clusters_.data()}, std::ssize(clusters_));
}

ColliderView Collider::view() const {
  return {corners_.data(),
          neighbours_.data(),
          positions_.data(),
          normals_.data(),
          next_positions_.data(),
          next_normals_.data(),
          seeds_.data(),
          patches_.data(),
          clusters_.data(),
          trunk_clusters_,
          static_cast<int>(clusters_.size())};
}

}  // namespace sartor
