#include "sartor/body/joint_tree.hpp"

namespace sartor {

bool is_under(const Skeleton& skeleton, int joint, int ancestor) {
  while (joint > ancestor) joint = skeleton[joint].parent;
  return joint == ancestor;
}

int common_ancestor(const Skeleton& skeleton, int a, int b) {
  while (a != b) {
    int& later = a > b ? a : b;
    later = skeleton[later].parent;
  }
  return a;
}

std::vector<int> path_down(const Skeleton& skeleton, int ancestor, int joint) {
  std::vector<int> path;
  for (; joint >= 0 && joint != ancestor; joint = skeleton[joint].parent) path.push_back(joint);
  std::ranges::reverse(path);
  return path;
}

std::vector<int> longest_branch(const Skeleton& skeleton, const std::vector<Vec3>& positions, int joint) {
  std::vector<float> reach(skeleton.size(), -1);
  reach[joint] = 0;
  int tip = joint;
  for (int other = joint + 1; other < skeleton.size(); ++other) {
    const int parent = skeleton[other].parent;
    if (parent < 0 || reach[parent] < 0) continue;
    reach[other] = reach[parent] + distance(positions[other], positions[parent]);
    if (reach[other] > reach[tip]) tip = other;
  }
  return path_down(skeleton, joint, tip);
}

std::vector<Vec3> joint_positions(const Skeleton& skeleton, const Pose& pose) {
  std::vector<Vec3> positions;
  for (const Affine& world : world_from_joints(skeleton, pose)) positions.push_back(world.translation);
  return positions;
}

}  // namespace sartor
