// Works out how a shape key would move the skeleton, which files do not say, from how it moves the skin.
#pragma once

#include "sartor/body/skeleton.hpp"
#include "sartor/geometry/mesh.hpp"

namespace sartor {

// How far each joint moves in the world when the skin's vertices move by `offsets`. Joints follow a change of frame,
// such as height or shoulder width, and stay put under a change of flesh.
std::vector<Vec3> joint_shifts(const Skeleton& skeleton, const Surface& skin, std::span<const Vec3> offsets);

// The same offsets carried smoothly to other points, such as those of hair. A point on the skin moves with it.
std::vector<Vec3> carried_offsets(std::span<const Vec3> points, const Surface& skin, std::span<const Vec3> offsets);

}  // namespace sartor
