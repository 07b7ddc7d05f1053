// Keyframed motion of joints and shape keys.
#pragma once

#include <span>

#include "sartor/body/skeleton.hpp"

namespace sartor {

enum class Property { translation, rotation, scale, key_weights };
enum class Interpolation { step, linear, cubic };

struct Channel {
  Property property = Property::rotation;
  int target = 0;  // A joint, or for key_weights a part of the body.
  Interpolation interpolation = Interpolation::linear;
  std::vector<float> times;   // s, rising.
  std::vector<float> values;  // For each time 3, 4 (xyzw) or one a key; when cubic: in-tangent, value, out-tangent.
};

struct Clip {
  std::string name;
  std::vector<Channel> channels;
};

// The time of the last keyframe.
float duration(const Clip& clip);
// The channel's value, held level before its first keyframe and after its last.
std::vector<float> sample(const Channel& channel, float time);
// Joints that the clip leaves alone are at rest.
Pose sample_pose(const Clip& clip, const Skeleton& skeleton, float time);
// A clip through evenly spaced poses, with channels only for what leaves the rest pose.
Clip make_clip(std::string name, const Skeleton& skeleton, std::span<const Pose> poses, float fps);

}  // namespace sartor
