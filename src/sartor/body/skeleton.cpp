#include "sartor/body/skeleton.hpp"

namespace sartor {

Pose rest_pose(const Skeleton& skeleton) {
  Pose pose;
  pose.reserve(skeleton.size());
  for (const Joint& joint : skeleton) pose.push_back(joint.rest);
  return pose;
}

Pose blend(const Pose& a, const Pose& b, float t) {
  Pose pose(a.size());
  for (int joint = 0; joint < pose.size(); ++joint) pose[joint] = blend(a[joint], b[joint], t);
  return pose;
}

std::vector<Affine> world_from_joints(const Skeleton& skeleton, const Pose& pose) {
  std::vector<Affine> world(skeleton.size());
  for (int joint = 0; joint < skeleton.size(); ++joint) {
    const int parent = skeleton[joint].parent;
    world[joint] = parent < 0 ? to_affine(pose[joint]) : world[parent] * to_affine(pose[joint]);
  }
  return world;
}

std::vector<Affine> skinning_matrices(const Skeleton& skeleton, const Pose& pose) {
  std::vector<Affine> matrices = world_from_joints(skeleton, pose);
  const std::vector<Affine> rest = world_from_joints(skeleton, rest_pose(skeleton));
  for (int joint = 0; joint < skeleton.size(); ++joint) matrices[joint] = matrices[joint] * inverse(rest[joint]);
  return matrices;
}

}  // namespace sartor
