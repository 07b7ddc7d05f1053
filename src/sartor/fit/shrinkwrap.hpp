// Draws an oversized garment in to a body.
#pragma once

#include "sartor/geometry/laplacian.hpp"
#include "sartor/wardrobe/wearer.hpp"

namespace sartor {

struct Shrunk {
  std::vector<Vec3> positions;
  std::vector<int> locks;  // For each vertex, the skin's vertex that it stands straight over and moves with, or -1.
};

Shrunk shrinkwrap(const Surface& sheet, std::span<const Link> ties, const Wearer& wearer, float gap);

}  // namespace sartor
