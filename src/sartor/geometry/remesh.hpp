// Isotropic remeshing (Botsch and Kobbelt, "A Remeshing Approach to Multiresolution Modeling", 2004).
#pragma once

#include "sartor/geometry/mesh.hpp"

namespace sartor {

struct Remeshed {
  Surface surface;
  std::vector<int> pieces;  // For each vertex, the piece of the input that it lies on, as find_pieces numbers them.
};

// The same shape in nearly equilateral triangles, with about `vertex_count` vertices. Borders, their corners and
// non-manifold edges stay in place. The input is welded and consistently wound.
Remeshed remesh(const Surface& surface, int vertex_count);

// The edge length of an even mesh with this area and this many vertices.
inline float even_edge_length(float area, int vertex_count) {
  return std::sqrt(2 * area / (std::numbers::sqrt3_v<float> * vertex_count));
}

}  // namespace sartor
