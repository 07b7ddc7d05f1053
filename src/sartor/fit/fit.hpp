// Puts a garment on a body. docs/fitting.md describes the method.
#pragma once

#include "sartor/fit/wearer.hpp"

namespace sartor {

struct FitOptions {
  // m. The mesh is subdivided until no edge is longer, so that it can show folds. Infinity keeps it as it is.
  float longest_edge = infinity;
};

// The garment, which was modelled on `made_on`, in its rest shape on `wearer`: following the change of shape between
// the two, outside the skin and what is already worn, and with skin weights. The two may be the same; if not, they
// are shapes of one skin.
Part fit(Part garment, const Wearer& made_on, const Wearer& wearer, const FitOptions& options = {});

}  // namespace sartor
