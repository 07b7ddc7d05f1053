// Adaptive subdivision by halving long edges. Copies of an edge at a seam are halved alike, so seams stay shut.
#pragma once

#include "sartor/geometry/mesh.hpp"

namespace sartor {

struct Split {
  std::vector<std::array<int, 2>> halved;  // For each appended vertex, the ends of the edge that it halves.
  std::vector<int> parents;                // For each triangle, the one that it was cut from.
};

// Halves, once, each edge longer than `limit`.
Split split_long_edges(Surface& surface, float limit);

// Halves edges until none is longer than `limit`. New vertices lie on a smooth surface through the old ones
// (the edge curves of Vlachos et al., "Curved PN Triangles", 2001), except beside creases.
// `halved` gains, for each new vertex, the ends of the edge that it halves.
Mesh subdivide(Mesh mesh, float limit, std::vector<std::array<int, 2>>* halved = nullptr);

}  // namespace sartor
