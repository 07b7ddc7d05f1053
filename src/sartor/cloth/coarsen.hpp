// Builds the next level of the multigrid hierarchy from a weighted graph.
#pragma once

#include "sartor/cloth/sparse.hpp"
#include "sartor/geometry/laplacian.hpp"

namespace sartor {

struct Coarsening {
  int size = 0;
  std::vector<Link> links;          // Of the Galerkin product PᵀLP, without those of negative weight.
  std::vector<Entry> prolongation;  // P: each fine vertex as a blend of at most three coarse ones.
};

// About one coarse vertex for seven fine ones, in the same spatial order.
Coarsening coarsen(int vertex_count, std::span<const Link> links);

}  // namespace sartor
