// Searches the sums of a body's keys for those that bury most of a garment.
#pragma once

#include "sartor/body/shape.hpp"
#include "sartor/wardrobe/wearer.hpp"

namespace sartor {

// At most `count` blends of two to six keys, the worst first. The wearer has all its keys at zero.
std::vector<Shape> find_worst_shapes(const Part& garment, const Wearer& wearer, int count);

}  // namespace sartor
