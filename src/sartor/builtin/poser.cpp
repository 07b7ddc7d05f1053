#include "sartor/builtin/poser.hpp"

namespace sartor::builtin {
namespace {

constexpr float fps = 120;
constexpr float heel_to_ball = 0.150F;   // m
constexpr float longest_reach = 0.998F;  // Of a leg's length. A knee snaps as it locks straight.
constexpr int bob_frames = 9;            // The pelvis eases up and down over this many frames either way.

constexpr Vec3 x_axis{1, 0, 0}, y_axis{0, 1, 0}, z_axis{0, 0, 1};

Quat about(Vec3 axis, float degrees) { return rotation_about(axis, radians(degrees)); }

Quat orientation(float heading, Vec3 angles) {
  return turn(heading + angles.y) * about(x_axis, angles.x) * about(z_axis, angles.z);
}

Vec3 offset(Side side, LimbJoint from, LimbJoint to) {
  return (rest_position(to) - rest_position(from)) * Vec3{outward(side), 1, 1};
}

// From the root of the skeleton to a hip joint.
Vec3 hip_offset(const Attitude& attitude, Side side) {
  const Vec3 rest = rest_position(upper_leg) * Vec3{outward(side), 1, 1} - rest_position(hips);
  return orientation(attitude.heading, attitude.pelvis) * rest;
}

struct PlacedFoot {
  Vec3 ankle;
  Quat world_from_foot, world_from_toes;
};

PlacedFoot place(const Footing& footing, Side side) {
  // In the air, the pivot passes gradually between heel and ball, and the toes relax.
  const float airborne = std::tanh(footing.ball.y / 0.1F);
  const float rocked_back = (footing.pitch - std::hypot(footing.pitch, 60 * airborne)) / 2;
  const Quat world_from_sole = turn(footing.heading) * about(x_axis, rocked_back);
  const Vec3 heel = footing.ball - turn(footing.heading) * Vec3{0, 0, heel_to_ball};
  const Vec3 toe_joint = heel + world_from_sole * Vec3{0, rest_position(toes).y, heel_to_ball};
  const Quat world_from_foot = turn(footing.heading) * about(x_axis, footing.pitch);
  return {toe_joint + world_from_foot * offset(side, toes, foot), world_from_foot,
          slerp(world_from_sole, world_from_foot, airborne)};
}

// The greatest height of the pelvis at which both legs reach their feet.
float highest_pelvis(const Attitude& attitude) {
  float height = infinity;
  for (const Side side : both_sides) {
    const float reach =
        longest_reach * (length(offset(side, upper_leg, lower_leg)) + length(offset(side, lower_leg, foot)));
    const Vec3 gap =
        place(attitude.feet[side], side).ankle - hip_offset(attitude, side) - attitude.centre * Vec3{1, 0, 1};
    height = std::min(height, gap.y + std::sqrt(reach * reach - gap.x * gap.x - gap.z * gap.z));
  }
  return height;
}

// A smooth curve that stays below `limits`: the least within a window, averaged over that window.
float smooth_below(std::span<const float> limits, int frame) {
  float sum = 0, total = 0;
  for (int k = -bob_frames; k <= bob_frames; ++k) {
    const float weight = 1 + std::cos(pi * k / (bob_frames + 1));
    sum += weight * std::ranges::min(limits.subspan(frame + k - bob_frames, 2 * bob_frames + 1));
    total += weight;
  }
  return sum / total;
}

// Turns a resting bone to `direction`, and the x axis of its hinge to `hinge`.
Quat aim(Vec3 rest, Vec3 direction, Vec3 hinge) {
  const auto frame = [](Vec3 along, Vec3 across) {
    const Vec3 y = normalize(along), z = normalize(cross(across, y));
    return Mat3{cross(y, z), y, z};
  };
  return to_quat(frame(direction, hinge) * transpose(frame(rest, x_axis)));
}

// The three below fill in each joint's rotation in the world.
void pose_trunk(std::vector<Quat>& world, const Attitude& attitude) {
  world[hips] = orientation(attitude.heading, attitude.pelvis);
  world[upper_chest] = orientation(attitude.heading, attitude.chest);
  world[head] = orientation(attitude.heading, attitude.head);
  world[spine] = slerp(world[hips], world[upper_chest], 0.35F);
  world[chest] = slerp(world[hips], world[upper_chest], 0.75F);
  world[neck] = slerp(world[upper_chest], world[head], 0.5F);
}

void pose_arm(std::vector<Quat>& world, const Gesture& gesture, Side side) {
  const auto [along, out, forward] = world_from_arm().linear;
  const auto [lift, swing, twist] = gesture.upper;
  const auto [elbow, roll, wrist] = gesture.lower;
  const auto set = [&](LimbJoint limb, Quat q) {
    world[joint(side, limb)] = world[upper_chest] * Quat{q.x, q.y * outward(side), q.z * outward(side), q.w};
  };
  const Quat upper = rotation_about(forward, radians(lift) - rest_arm_lift) * about(-out, swing) * about(along, twist);
  // The shoulder rises with the arm, and the twist of the forearm is shared between its two ends.
  const Quat lower = upper * about(-out, elbow) * about(along, roll / 2);
  set(shoulder, about(forward, 40 * smoothstep(10, 200, lift) - 4) * about(-y_axis, swing / 6));
  set(upper_arm, upper);
  set(lower_arm, lower);
  set(hand, lower * about(along, roll / 2) * about(-forward, wrist));
}

// Two-bone inverse kinematics, with the knee over the toes.
void pose_leg(std::vector<Quat>& world, Vec3 hip, const Footing& footing, Side side) {
  const PlacedFoot placed = place(footing, side);
  const Vec3 thigh = offset(side, upper_leg, lower_leg), shin = offset(side, lower_leg, foot);
  const Vec3 down = normalize(placed.ankle - hip), hinge = turn(footing.heading) * x_axis;
  const Vec3 ahead = normalize(cross(down, hinge));
  const float reach = distance(placed.ankle, hip);
  const float along = (reach * reach + length_squared(thigh) - length_squared(shin)) / (2 * reach);
  const Vec3 knee = hip + down * along + ahead * std::sqrt(length_squared(thigh) - along * along);
  world[joint(side, upper_leg)] = aim(thigh, knee - hip, cross(ahead, down));
  world[joint(side, lower_leg)] = aim(shin, placed.ankle - knee, cross(ahead, down));
  world[joint(side, foot)] = placed.world_from_foot;
  world[joint(side, toes)] = placed.world_from_toes;
}

Pose make_pose(const Skeleton& skeleton, const Attitude& attitude, float pelvis_height) {
  Pose pose = rest_pose(skeleton);
  pose[hips].translation = attitude.centre + y_axis * pelvis_height;
  std::vector<Quat> world(skeleton.size());
  pose_trunk(world, attitude);
  for (const Side side : both_sides) {
    pose_arm(world, attitude.arms[side], side);
    pose_leg(world, pose[hips].translation + hip_offset(attitude, side), attitude.feet[side], side);
  }
  for (std::size_t j = 0; j < skeleton.size(); ++j) {
    pose[j].rotation = normalize(j == hips ? world[j] : inverse(world[skeleton[j].parent]) * world[j]);
  }
  return pose;
}

}  // namespace

Scene perform(const std::string& name, float seconds, const std::function<Attitude(float time)>& attitude_at) {
  constexpr int margin = 2 * bob_frames;
  const int frames = std::lround(seconds * fps) + 1;
  std::vector<Attitude> attitudes;
  std::vector<float> limits;
  for (int frame = -margin; frame < frames + margin; ++frame) {
    limits.push_back(highest_pelvis(attitudes.emplace_back(attitude_at(frame / fps))));
  }
  Scene scene{name, make_rig()};
  std::vector<Pose> poses;
  for (int k = margin; k < frames + margin; ++k) {
    poses.push_back(make_pose(scene.body.skeleton, attitudes[k], smooth_below(limits, k)));
  }
  scene.body.clips.push_back(make_clip(name, scene.body.skeleton, poses, fps));
  return scene;
}

}  // namespace sartor::builtin
