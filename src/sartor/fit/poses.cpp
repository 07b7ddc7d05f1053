#include "sartor/fit/poses.hpp"

#include "sartor/body/puppet.hpp"

namespace sartor {
namespace {

// In degrees. A limb swings forward and out from hanging straight down, and then bends.
struct LimbPose {
  float forward = 0, out = 0, bend = 0;
};

struct Sketch {
  const char* name;
  std::array<LimbPose, limbs.size()> limb_poses;  // The left leg, the right leg, the left arm and the right arm.
  float lean = 0, twist = 0;
};

constexpr std::array<Sketch, 9> sketches{{
    {"stand", {{{0, 0, 0}, {0, 0, 0}, {0, 15, 10}, {0, 15, 10}}}},
    {"step left", {{{30, -7, 35}, {5, -5, 40}, {-15, 15, 20}, {15, 15, 30}}}, 3, -5},
    {"step right", {{{5, -5, 40}, {30, -7, 35}, {15, 15, 30}, {-15, 15, 20}}}, 3, 5},
    {"stride left", {{{40, -7, 55}, {-20, -4, 35}, {-40, 20, 60}, {25, 15, 90}}}, 8, -12},
    {"stride right", {{{-20, -4, 35}, {40, -7, 55}, {25, 15, 90}, {-40, 20, 60}}}, 8, 12},
    {"arms out", {{{0, 18, 0}, {0, 18, 0}, {0, 100, 0}, {0, 100, 0}}}},
    {"reach", {{{0, 5, 0}, {0, 5, 0}, {85, 25, 10}, {85, 25, 10}}}, -10},
    {"sit", {{{75, 8, 80}, {75, 8, 80}, {20, 25, 60}, {20, 25, 60}}}},
    {"bend and twist", {{{10, 8, 10}, {10, 8, 10}, {20, 35, 20}, {20, 35, 20}}}, 30, 25},
}};

void pose_limb(const Puppet& puppet, Posture& posture, int index, const LimbPose& pose, Quat carriage) {
  const Bone limb = limbs[index];
  const auto along = [&](Bone bone) {
    return posture[puppet.rest.bones[bone + 1]].position - posture[puppet.rest.bones[bone]].position;
  };
  const Quat out = rotation_about(frontward, radians(index % 2 == 0 ? pose.out : -pose.out));
  const auto direction = [&](float forward) {
    return carriage * (out * (rotation_about(leftward, radians(-forward)) * -upward));
  };
  swing(puppet, posture, puppet.rest.bones[limb], rotation_between(along(limb), direction(pose.forward)));
  swing(puppet, posture, puppet.rest.bones[limb + 1],
        rotation_between(along(limb + 1), direction(pose.forward + (is_leg(limb) ? -pose.bend : pose.bend))));
}

}  // namespace

std::vector<NamedPose> ordinary_poses(const Body& body, const Humanoid& bones) {
  if (!missing_bones(bones).empty()) return {};
  const Puppet puppet = make_puppet(body, bones);
  const Quat rest_from_front = inverse(puppet.front_from_rest);
  std::vector<NamedPose> poses;
  for (const Sketch& sketch : sketches) {
    Posture posture = to_posture(puppet, body.skeleton, rest_pose(body.skeleton));
    Quat chest;
    const std::span spine = std::span(puppet.trunk).subspan(1);
    for (const int joint : spine) {
      const Quat turn = rotation_about(rest_from_front * leftward, radians(sketch.lean) / spine.size()) *
                        rotation_about(rest_from_front * upward, radians(sketch.twist) / spine.size());
      swing(puppet, posture, joint, turn);
      chest = turn * chest;
    }
    for (int limb = 0; limb < limbs.size(); ++limb)
      pose_limb(puppet, posture, limb, sketch.limb_poses[limb],
                (is_leg(limbs[limb]) ? Quat{} : chest) * rest_from_front);
    poses.push_back({sketch.name, to_pose(puppet, body.skeleton, posture)});
  }
  return poses;
}

}  // namespace sartor
