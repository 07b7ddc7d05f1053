// Tries a garment's weights in ordinary poses, and shifts them toward the joints that keep it outside the skin.
#pragma once

#include "sartor/fit/weight_table.hpp"
#include "sartor/geometry/laplacian.hpp"
#include "sartor/wardrobe/wearer.hpp"

namespace sartor {

// `poses` are skinning matrices.
void rehearse(WeightTable& weights, const Surface& sheet, std::span<const Link> ties, const Wearer& wearer,
              std::span<const std::vector<Affine>> poses);

}  // namespace sartor
