// Measurements of a humanoid in one pose, which hold whatever its rig's axes and units.
#pragma once

#include "sartor/body/humanoid.hpp"

namespace sartor {

inline constexpr Vec3 leftward{1, 0, 0}, upward{0, 1, 0}, frontward{0, 0, 1};

// The first bone of each limb; the lower bone and the hand or foot are one and two places on.
inline constexpr std::array limbs{Bone::left_upper_leg, Bone::right_upper_leg, Bone::left_upper_arm,
                                  Bone::right_upper_arm};
constexpr bool is_leg(Bone limb) { return limb == Bone::left_upper_leg || limb == Bone::right_upper_leg; }

struct Anatomy {
  Humanoid bones;
  std::vector<Vec3> positions;  // Of every joint.

  Vec3 at(Bone bone) const { return positions[bones[bone]]; }
  // From a bone's joint to the next bone's.
  Vec3 along(Bone bone) const { return at(bone + 1) - at(bone); }
  Vec3 between(Bone left_bone) const { return (at(left_bone) + at(on_side(Side::right, left_bone))) * 0.5F; }
};

// From hip to ankle with a straight knee.
float leg_length(const Anatomy& anatomy);
// 1 where trunk and straight legs are in line and side by side, less the further the pose is from that.
float uprightness(const Anatomy& anatomy);
// The coordinate axis, with either sign, that is nearest to a direction.
Vec3 nearest_axis(Vec3 direction);
// The rotation that takes +Y exactly to `y`, and +X as near to `x` as it then can.
Quat frame_of(Vec3 x, Vec3 y);
// Turns a standing figure to be Y up and face +Z, and returns that rotation. A figure that is nearly square to the
// axes is turned by right angles only, so that it keeps its natural lean.
Quat face_front(Anatomy& anatomy);
// The axis about which a knee or elbow closes, for a figure that faces the front.
Vec3 hinge_axis(const Anatomy& anatomy, Bone limb);

}  // namespace sartor
