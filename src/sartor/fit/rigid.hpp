// Finds a garment's hard pieces, such as buttons, buckles and plates, and keeps them from stretching.
#pragma once

#include "sartor/wardrobe/garment.hpp"

namespace sartor {

// The vertices of each hard piece. `chosen` marks, for each vertex, those that the user has named.
std::vector<std::vector<int>> find_hard_pieces(const Garment& garment, const std::vector<bool>& chosen,
                                               const Wearer& wearer);

// Gives a piece of a fitted part the shape that it has in `made`, one set of weights, and keys that keep it within a
// hair of rigid in any sum. It lies no deeper than it did. One that goes round the body, as a bangle does, may grow.
void harden(Part& part, std::span<const int> piece, std::span<const Vec3> made, const Wearer& wearer);

}  // namespace sartor
