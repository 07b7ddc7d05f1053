// Moves a garment out of the body.
#pragma once

#include "sartor/fit/wearer.hpp"
#include "sartor/geometry/laplacian.hpp"

namespace sartor {

// The least smooth change to a welded surface after which it, faces and all, keeps `margin` (m) off the wearer.
// In a crevice it keeps a third of the width instead.
std::vector<Vec3> clear(const Surface& surface, std::span<const Link> ties, const Wearer& wearer, float margin);

}  // namespace sartor
