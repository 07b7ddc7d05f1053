// Skin weights for a garment (Abdrashitov et al., "Robust Skin Weights Transfer via Weight Inpainting", 2023).
#pragma once

#include "sartor/fit/wearer.hpp"
#include "sartor/garment/proxy.hpp"
#include "sartor/geometry/laplacian.hpp"

namespace sartor {

// Copies the skin's weights where the sheet lies close and parallel to it, and fills in the rest smoothly.
// Returns those of the vertices that the proxy drives.
std::vector<Influences> transfer_weights(const Proxy& proxy, std::span<const Link> ties, const Wearer& wearer);

}  // namespace sartor
