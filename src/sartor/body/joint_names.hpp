// What a joint's name says about it, in the vocabulary of the common rigs.
#pragma once

#include "sartor/body/humanoid.hpp"

namespace sartor {

// Words, not bones: a "shoulder" is the clavicle of one rig and the upper arm of another, and so with "hip" and "leg".
// clang-format off
enum class Word {
  none, hip, spine, neck, head, jaw, eye,
  thigh, leg, shin, foot, toe,
  collar, shoulder, arm, forearm, hand,
  thumb, index, middle, ring, little,
};
// clang-format on

struct JointName {
  Word word = Word::none;
  std::optional<Side> side;
  bool helper = false;  // A twist joint, control, end marker or the like, named after the bone that it serves.
};

JointName read_joint_name(std::string_view name);

}  // namespace sartor
