// Finds, with no painting, what keeps a garment together and on the body.
#pragma once

#include "sartor/fit/wearer.hpp"
#include "sartor/garment/cloth.hpp"

namespace sartor {

// Stitches pieces, hems and overlapping fronts where they touch, unless they are worn on skin that faces apart, as two
// socks are.
std::vector<Tack> find_tacks(const Surface& sheet, std::span<const SkinSpot> spots);

// The sheet that drives `garment`, as cloth: tacked, and held where a top edge or a strap lies on the skin.
Cloth fasten(Surface sheet, const Surface& garment, const Wearer& wearer);

}  // namespace sartor
