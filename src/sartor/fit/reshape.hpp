// Carries a garment from one shape of a body to another.
#pragma once

#include "sartor/fit/wearer.hpp"
#include "sartor/geometry/laplacian.hpp"

namespace sartor {

// The sheet's vertices once the skin of `made_on` has moved to `skin_positions`. Cloth on the skin follows it closely,
// and loose cloth follows only its broad change, so that the garment keeps its cut.
std::vector<Vec3> reshape(const Surface& sheet, std::span<const Link> ties, const Wearer& made_on,
                          std::span<const Vec3> skin_positions);

}  // namespace sartor
