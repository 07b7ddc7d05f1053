// What a garment must keep clear of in every blend of the keys: the skin, or a layer that is worn under it.
#pragma once

#include "sartor/geometry/laplacian.hpp"
#include "sartor/geometry/topology.hpp"
#include "sartor/wardrobe/wearer.hpp"

namespace sartor {

struct Obstacle {
  KeyedSurface surface;  // Wound outward.
  BlendTree tree{surface};
  Neighbours neighbours{surface.points.points(), cotangent_links(surface.at())};
  std::vector<bool> on_border = find_border(surface.triangles, surface.points.points());

  Vec3 rest_normal(int triangle) const {
    const auto corner = [&](int k) { return surface.points.get(surface.triangles[triangle][k], 0); };
    return normalize(cross(corner(1) - corner(0), corner(2) - corner(0)));
  }
};

// The skin within reach of a garment's vertices, with those of `keys` that are named.
KeyedSurface skin_near(const Wearer& wearer, std::span<const ShapeKey> keys, std::span<const std::string> names,
                       std::span<const Vec3> garment);
// Likewise of an inner layer. Files wind cloth either way, so its faces are turned outward; those that stand edge on
// have no outside, and are left out.
KeyedSurface layer_near(const Part& layer, const Wearer& wearer, std::span<const std::string> names,
                        std::span<const Vec3> garment);

}  // namespace sartor
