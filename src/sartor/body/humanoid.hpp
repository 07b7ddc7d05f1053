// Which joints of a skeleton are the bones of a human figure.
#pragma once

#include <optional>
#include <string_view>

#include "sartor/body/body.hpp"

namespace sartor {

// The bones of VRM 1.0: those on the middle line, then the left side's, then the right side's in the same order.
// clang-format off
enum class Bone {
  hips, spine, chest, upper_chest, neck, head, jaw,

  left_eye,
  left_upper_leg, left_lower_leg, left_foot, left_toes,
  left_shoulder, left_upper_arm, left_lower_arm, left_hand,
  left_thumb_metacarpal, left_thumb_proximal, left_thumb_distal,
  left_index_proximal, left_index_intermediate, left_index_distal,
  left_middle_proximal, left_middle_intermediate, left_middle_distal,
  left_ring_proximal, left_ring_intermediate, left_ring_distal,
  left_little_proximal, left_little_intermediate, left_little_distal,

  right_eye,
  right_upper_leg, right_lower_leg, right_foot, right_toes,
  right_shoulder, right_upper_arm, right_lower_arm, right_hand,
  right_thumb_metacarpal, right_thumb_proximal, right_thumb_distal,
  right_index_proximal, right_index_intermediate, right_index_distal,
  right_middle_proximal, right_middle_intermediate, right_middle_distal,
  right_ring_proximal, right_ring_intermediate, right_ring_distal,
  right_little_proximal, right_little_intermediate, right_little_distal,
};
// clang-format on

inline constexpr int bone_count = static_cast<int>(Bone::right_little_distal) + 1;
inline constexpr int bones_a_side = static_cast<int>(Bone::right_eye) - static_cast<int>(Bone::left_eye);

// The figure's own left and right.
enum class Side { left, right };
inline constexpr std::array both_sides{Side::left, Side::right};

// The bone so many places on, which within a limb is so many joints further out.
constexpr Bone operator+(Bone bone, int places) { return static_cast<Bone>(static_cast<int>(bone) + places); }
constexpr Bone on_side(Side side, Bone left_bone) { return left_bone + (side == Side::left ? 0 : bones_a_side); }

// As VRM 1.0 spells it: "leftUpperArm".
std::string name_of(Bone bone);
std::optional<Bone> bone_named(std::string_view name);

struct Humanoid {
  std::array<int, bone_count> joints;  // -1 where the rig has no such bone.

  Humanoid() { joints.fill(-1); }
  int& operator[](Bone bone) { return joints[static_cast<int>(bone)]; }
  int operator[](Bone bone) const { return joints[static_cast<int>(bone)]; }
  bool has(Bone bone) const { return (*this)[bone] >= 0; }
  bool uses(int joint) const { return std::ranges::find(joints, joint) != joints.end(); }
};

// From VRM bone names to joint names. A rig takes the first of a bone's names that it has, so one map can serve
// both ends of a retargeting.
using BoneNames = std::map<std::string, std::vector<std::string>>;

// The bones that are given, then those that the file states, then what names, hierarchy and proportions suggest.
// Any skeleton will do; bones that cannot be found are left out.
Humanoid find_bones(const Body& body, const BoneNames& given = {});
// Those that retargeting cannot do without: the hips, the head and the three bones of each limb.
std::vector<Bone> missing_bones(const Humanoid& humanoid);
// As find_bones, but throws if any are missing.
Humanoid map_bones(const Body& body, const BoneNames& given = {});

// Throws if the map names an unknown bone, or gives a bone only joints that none of the rigs has.
void check_bone_names(const BoneNames& given, std::initializer_list<const Skeleton*> rigs);

}  // namespace sartor
