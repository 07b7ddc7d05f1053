// Joins the vertices that files split at seams.
#pragma once

#include "sartor/geometry/mesh.hpp"

namespace sartor {

struct Welded {
  Surface surface;            // Without the triangles that welding collapsed.
  std::vector<int> merged;    // For each input vertex, the welded one that it became.
  std::vector<int> original;  // For each welded vertex, the first input vertex that became it.
};

// Merges vertices within `tolerance` (m) of each other.
Welded weld(const Surface& surface, float tolerance = 1e-5F);

}  // namespace sartor
