// Gives a body the shape that its keys describe, skeleton and all.
#pragma once

#include "sartor/body/body.hpp"

namespace sartor {

// Shape keys by name, with their weights.
using Shape = std::vector<std::pair<std::string, float>>;

// Bakes the given keys, and the others at their own weights, into the meshes; the keys stay, with weight 0.
// Joints, parts that lack a key and the body's own clips follow. Throws for a key that no part has.
Body apply_shape(Body body, const Shape& shape);

}  // namespace sartor
