// A tree of joints, and poses of it.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "sartor/core/transform.hpp"

namespace sartor {

struct Joint {
  std::string name;
  int parent = -1;  // Always an earlier joint; -1 for a root.
  Transform rest;   // parent_from_joint in the rest pose, which is the pose that the meshes are in.
  int source = -1;  // Its node in the scene's source document, if any.
  // What each shape key at full weight adds to the rest translation. Empty until that is known.
  std::map<std::string, Vec3> key_offsets;
};

using Skeleton = std::vector<Joint>;

// parent_from_joint for each joint.
using Pose = std::vector<Transform>;

Pose rest_pose(const Skeleton& skeleton);
Pose blend(const Pose& a, const Pose& b, float t);
std::vector<Affine> world_from_joints(const Skeleton& skeleton, const Pose& pose);
// posed_from_rest for each joint: what skinning blends.
std::vector<Affine> skinning_matrices(const Skeleton& skeleton, const Pose& pose);

}  // namespace sartor
