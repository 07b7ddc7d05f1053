// Finds, with no painting, what keeps a garment together and on the body.
#pragma once

#include "sartor/garment/cloth.hpp"
#include "sartor/wardrobe/wearer.hpp"

namespace sartor {

// Stitches pieces, hems and overlapping fronts where they touch, unless they are worn on skin that faces apart, as two
// socks are.
std::vector<Tack> find_tacks(const Surface& sheet, std::span<const SkinSpot> spots);

// For each vertex, 1 where a top edge or a strap lies on the skin and grips it, and 0 where cloth is free.
std::vector<float> find_holds(const Surface& sheet, std::span<const Tack> tacks, std::span<const SkinSpot> spots);

// The sheet that drives `garment`, as cloth: tacked, and held where a top edge or a strap lies on the skin.
// `under` is what is already worn.
Cloth fasten(Surface sheet, const Surface& garment, const Wearer& wearer, const Surface& under = {});

}  // namespace sartor
