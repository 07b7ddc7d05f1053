// The mannequin's skeleton, and how its skin follows it.
#pragma once

#include "sartor/body/humanoid.hpp"

namespace sartor::builtin {

// The joints in order: those of the trunk, then those of the left limbs, then of the right, each as in Bone.
enum TrunkJoint { hips, spine, chest, upper_chest, neck, head, trunk_joint_count };
enum LimbJoint { upper_leg, lower_leg, foot, toes, shoulder, upper_arm, lower_arm, hand, limb_joint_count };

constexpr int joint(Side side, LimbJoint limb) {
  return trunk_joint_count + (side == Side::left ? 0 : limb_joint_count) + limb;
}
// The sign of x on that side.
constexpr float outward(Side side) { return side == Side::left ? 1 : -1; }

// How far the resting arms are lifted from hanging straight down.
inline constexpr float rest_arm_lift = radians(42);

// The left arm's axes run down the arm from the shoulder joint, out through the back of the hand, and forward.
Affine world_from_arm();
// Where a joint rests; of a pair, the left.
Vec3 rest_position(TrunkJoint trunk);
Vec3 rest_position(LimbJoint limb);

// A body with no parts. Every joint rests with the world's axes.
Body make_rig();

// `shares` says how far the point belongs to the trunk, an arm and a leg.
Influences weigh(Vec3 point, Vec3 shares);

}  // namespace sartor::builtin
