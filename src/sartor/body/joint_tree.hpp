// Questions about a skeleton's hierarchy.
#pragma once

#include "sartor/body/skeleton.hpp"

namespace sartor {

// Whether `joint` is `ancestor` or lies below it. Everything lies below -1.
bool is_under(const Skeleton& skeleton, int joint, int ancestor);
// The lowest joint that both are under, or -1.
int common_ancestor(const Skeleton& skeleton, int a, int b);
// The joints below `ancestor` down to and with `joint`; from the root if `joint` is not under it.
std::vector<int> path_down(const Skeleton& skeleton, int ancestor, int joint);
// The joints below `joint` along its longest branch, measured between `positions`.
std::vector<int> longest_branch(const Skeleton& skeleton, const std::vector<Vec3>& positions, int joint);
// Where each joint is in the world.
std::vector<Vec3> joint_positions(const Skeleton& skeleton, const Pose& pose);

}  // namespace sartor
