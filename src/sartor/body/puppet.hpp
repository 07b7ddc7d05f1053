// A humanoid body made ready to be posed in world space, where rigs' own joint axes and scales do not matter.
#pragma once

#include "sartor/body/anatomy.hpp"

namespace sartor {

// Where a joint is, and how it has turned from its rest pose, in the world.
struct Stance {
  Quat turn;
  Vec3 position;
};
using Posture = std::vector<Stance>;

// A vertex that stands for the skin around it.
struct Probe {
  Vec3 rest;
  Influences influences;
};

struct Puppet {
  Anatomy rest;
  // The joint that each moves with, or -1. It is the parent, except where a rig hangs a bone elsewhere than a body
  // does.
  std::vector<int> carriers;
  std::vector<std::vector<int>> carried;   // For each joint, itself and all that move with it, carriers first.
  std::vector<int> trunk;                  // From the hips up to the joint that carries the arms.
  std::vector<int> neck;                   // From there up to the head, with neither.
  std::vector<int> owners;                 // For each joint, the nearest of the trunk, neck and large bones above it.
  std::vector<std::vector<Probe>> probes;  // For each owner, the outermost of its vertices and a few between.
  Quat front_from_rest;                    // What stands it up and faces it to +Z.
  std::array<Vec3, limbs.size()> hinges;   // In the rest pose.
  float size = 1;                          // 1 for an adult in metres; what distances are scaled by.
};

Puppet make_puppet(const Body& body, const Humanoid& bones);

// About evenly spread unit vectors, the six axes among them.
std::vector<Vec3> spread_directions(int count);

Posture to_posture(const Puppet& puppet, const Skeleton& skeleton, const Pose& pose);
Pose to_pose(const Puppet& puppet, const Skeleton& skeleton, const Posture& posture);

Vec3 place(const Puppet& puppet, const Posture& posture, const Probe& probe);
// The height of the lowest skin of these joints, or of the whole figure.
float lowest_height(const Puppet& puppet, const Posture& posture, std::span<const int> joints);
float lowest_height(const Puppet& puppet, const Posture& posture);

// Turns a joint, with all that it carries, about itself.
void swing(const Puppet& puppet, Posture& posture, int joint, Quat turn);
// Bends and swings one of `limbs` to bring its wrist or ankle as near as it goes to `goal`, without turning that.
void reach(const Puppet& puppet, Posture& posture, int limb, Vec3 goal);

}  // namespace sartor
