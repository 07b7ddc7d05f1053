// Whether one surface passes through another.
#pragma once

#include "sartor/geometry/surface_index.hpp"
#include "sartor/geometry/topology.hpp"

namespace sartor::test {

// How many edges of `surface` pierce `obstacle`.
inline int count_crossings(const Surface& surface, const SurfaceIndex& obstacle) {
  return std::ranges::count_if(find_edges(surface.triangles).ends, [&](const auto& ends) {
    const Vec3 from = surface.positions[ends[0]], to = surface.positions[ends[1]];
    return bool(obstacle.cast(from, normalize(to - from), distance(from, to)));
  });
}

}  // namespace sartor::test
