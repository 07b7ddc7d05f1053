// Skin weights for a garment (Abdrashitov et al., "Robust Skin Weights Transfer via Weight Inpainting", 2023).
#pragma once

#include "sartor/fit/weight_table.hpp"
#include "sartor/geometry/laplacian.hpp"
#include "sartor/wardrobe/wearer.hpp"

namespace sartor {

// Copies the skin's weights where the sheet lies close and parallel to it, and fills in the rest smoothly.
WeightTable transfer_weights(const Surface& sheet, std::span<const Link> ties, const Wearer& wearer);

}  // namespace sartor
