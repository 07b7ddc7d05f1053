// Puts one layer of clothing over another, by their heights above the skin. It needs no connectivity, so seams, linings
// and buttons move with the cloth round them.
#pragma once

#include "sartor/wardrobe/wearer.hpp"

namespace sartor {

inline constexpr float layer_clearance = 0.002F;  // m between layers.

// Takes the slack out of the inner layer's rest shape where it stands outside the outer, as when a shirt is tucked in.
// It has either no keys or all of the wearer's.
void press_under(KeyedSurface& inner, const KeyedSurface& outer, const Wearer& wearer);

// Moves the outer layer out until it is clear of the inner, at rest and in any sum of the keys, which both must share.
void lift_over(KeyedSurface& outer, const KeyedSurface& inner, const Wearer& wearer);

}  // namespace sartor
