// The cotangent Laplacian as a weighted graph.
#pragma once

#include "sartor/geometry/mesh.hpp"

namespace sartor {

struct Link {
  int a, b;
  float weight;
};

// One link for each edge, so that the sum of weight × (f[a] − f[b])² is the integral of |∇f|². Negative weights become
// zero and slivers' are capped, which keeps any mesh well conditioned.
std::vector<Link> cotangent_links(const Surface& surface);

}  // namespace sartor
