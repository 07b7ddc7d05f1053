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

// Links, listed at each of their ends.
struct Neighbours {
  std::vector<int> starts, vertices;
  std::vector<float> weights;

  Neighbours() = default;
  Neighbours(int count, std::span<const Link> links);
  std::span<const int> of(int vertex) const {
    return {vertices.data() + starts[vertex], vertices.data() + starts[vertex + 1]};
  }
};

}  // namespace sartor
