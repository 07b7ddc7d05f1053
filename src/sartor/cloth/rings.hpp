// The neighbours of each vertex in order round it, from which one pass finds its normal and its curvature.
#pragma once

#include "sartor/cloth/sparse.hpp"
#include "sartor/geometry/mesh.hpp"

namespace sartor {

// Row by row, counter-clockwise, with weight zero. A ring that closes ends with its first neighbour again.
std::vector<Entry> ring_entries(const Surface& surface);

}  // namespace sartor
