// Gives a body the shape that its keys describe, skeleton and all.
#pragma once

#include "sartor/body/body.hpp"

namespace sartor {

// Shape keys by name, with their weights.
using Shape = std::vector<std::pair<std::string, float>>;

// Throws for a key that no part has, that is set twice, or whose weight is absurd.
void check_shape(const Body& body, const Shape& shape);

// Bakes the given keys, and the others at their own weights, into the meshes; the keys stay, with weight 0.
// Joints, parts that lack a key and the body's own clips follow.
Body apply_shape(Body body, const Shape& shape);

// Gives each joint an offset for every key of the main part, unless the file has stated them.
void find_key_offsets(Body& body);
// How far each joint moves in the world at full weight of a key, by its stated offsets.
std::vector<Vec3> world_shifts(const Skeleton& skeleton, const std::string& key);
// Moves each joint so far in the world.
void shift_joints(Skeleton& skeleton, std::span<const Vec3> shifts);
// States the offsets of the joints from `first` on, from how far each joint moves in the world.
void state_offsets(Skeleton& skeleton, const std::string& key, std::span<const Vec3> shifts, int first = 0);

}  // namespace sartor
