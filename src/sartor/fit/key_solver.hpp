// Solves a sheet's rest shape and all its shape keys together, so that it stays clear in their sums too.
#pragma once

#include "sartor/core/progress.hpp"
#include "sartor/fit/contact_search.hpp"
#include "sartor/fit/hang.hpp"

namespace sartor {

struct KeyProblem {
  Surface cut;                    // The sheet as it was made. Its triangles are to keep their angles.
  std::vector<Link> ties;         // Between pieces and layers that move as one.
  std::vector<Overlap> overlaps;  // Of the cut.
  std::vector<Fall> falls;        // Likewise; none if cloth is not to hang.
  KeyTable targets;               // Where the skin would carry each vertex.
  KeyTable guides;                // What the result would be if it were as smooth as can be.
  std::vector<float> pulls;       // How closely each vertex follows its target: its area over a length squared.
  std::vector<float> clearances;  // m off the skin.
  bool keeps_cut = true;          // If not, only contact moves the sheet off its targets and guides.
  bool keeps_rest = true;         // Whether the rest shape gives way only where it must.
};

// The first obstacle is the skin, and all have the keys of the targets.
KeyTable solve_keys(const KeyProblem& problem, std::span<const Obstacle> obstacles, const Progress& progress = {});

}  // namespace sartor
