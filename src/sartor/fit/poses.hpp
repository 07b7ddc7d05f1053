// Poses for any humanoid rig, in which to look at how clothes sit.
#pragma once

#include "sartor/body/humanoid.hpp"

namespace sartor {

struct NamedPose {
  std::string name;
  Pose pose;
};

// What people do all day: stride, reach, sit, bend and twist. None if the rig is not humanoid.
std::vector<NamedPose> ordinary_poses(const Body& body, const Humanoid& bones);

}  // namespace sartor
