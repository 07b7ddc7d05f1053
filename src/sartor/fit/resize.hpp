// Makes a garment a size larger or smaller.
#pragma once

#include "sartor/wardrobe/wearer.hpp"

namespace sartor {

// The sheet's vertices, scaled about the middle of its top, from where clothes hang. A cuff that would run into a hand,
// a foot or the floor stays where it was, and the cloth behind it bunches up.
std::vector<Vec3> resize(const Surface& sheet, float size, const Wearer& wearer);

}  // namespace sartor
