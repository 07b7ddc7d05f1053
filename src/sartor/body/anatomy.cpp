#include "sartor/body/anatomy.hpp"

namespace sartor {

using enum Bone;

float leg_length(const Anatomy& anatomy) {
  float sum = 0;
  for (const Bone bone : {left_upper_leg, left_lower_leg, right_upper_leg, right_lower_leg})
    sum += length(anatomy.along(bone));
  return sum / 2;
}

float uprightness(const Anatomy& anatomy) {
  const Vec3 up = normalize(anatomy.at(head) - anatomy.between(left_upper_leg));
  const Vec3 across = normalize(anatomy.at(left_upper_leg) - anatomy.at(right_upper_leg));
  float least = dot(across, normalize(anatomy.at(left_upper_arm) - anatomy.at(right_upper_arm)));
  for (const Bone bone : {left_upper_leg, left_lower_leg, right_upper_leg, right_lower_leg}) {
    least = std::min(least, -dot(up, normalize(anatomy.along(bone))));
  }
  return least;
}

Vec3 nearest_axis(Vec3 direction) {
  int axis = 0;
  for (const int other : {1, 2}) {
    if (std::abs(direction[other]) > std::abs(direction[axis])) axis = other;
  }
  Vec3 nearest;
  nearest[axis] = std::copysign(1.0F, direction[axis]);
  return nearest;
}

Quat frame_of(Vec3 x, Vec3 y) {
  const Vec3 z = normalize(cross(x, y));
  return to_quat({cross(normalize(y), z), normalize(y), z});
}

Quat face_front(Anatomy& anatomy) {
  const auto squared_up = [](Vec3 v) {
    return dot(normalize(v), nearest_axis(v)) > std::cos(radians(12)) ? nearest_axis(v) : v;
  };
  const Vec3 left = anatomy.at(left_upper_leg) - anatomy.at(right_upper_leg),
             up = anatomy.at(head) - anatomy.between(left_foot);
  const Quat turn = inverse(frame_of(squared_up(left), squared_up(up)));
  for (Vec3& position : anatomy.positions) position = turn * position;
  return turn;
}

// A limb that is clearly bent shows its axis. A straight one is taken to bend as if swung from hanging at the side:
// elbows to the front, knees to the back.
Vec3 hinge_axis(const Anatomy& anatomy, Bone limb) {
  const Vec3 upper = normalize(anatomy.along(limb)), bend = cross(upper, normalize(anatomy.along(limb + 1)));
  const Vec3 usual = rotation_between(-upward, upper) * (is_leg(limb) ? leftward : -leftward);
  return normalize(mix(usual, normalize(bend), smoothstep(std::sin(radians(20)), std::sin(radians(35)), length(bend))));
}

}  // namespace sartor
