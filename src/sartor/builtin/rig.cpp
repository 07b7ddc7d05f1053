#include "sartor/builtin/rig.hpp"

namespace sartor::builtin {
namespace {

constexpr Vec3 shoulder_joint{0.158F, 1.392F, -0.020F};
constexpr float elbow_reach = 0.285F, wrist_reach = 0.525F;  // m from the shoulder joint.

using Weights = std::vector<std::pair<int, float>>;

// A joint, and the part of the skin's weight that passes to it from those before it in its chain.
struct Link {
  int joint;
  float passed;
};

void share_along_chain(Weights& weights, float share, int first, std::initializer_list<Link> links) {
  int holder = first;
  for (const Link& link : links) {
    weights.emplace_back(holder, share * (1 - link.passed));
    share *= link.passed;
    holder = link.joint;
  }
  weights.emplace_back(holder, share);
}

// From 0 at `blend` before a joint to 1 at `blend` past it.
float past(float beyond, float blend) { return smoothstep(-blend, blend, beyond); }

void weigh_trunk(Weights& weights, Vec3 p, float share, Side side) {
  const auto above = [&](TrunkJoint trunk) { return p.y - rest_position(trunk).y; };
  const float on_collarbone = smoothstep(0.03F, 0.16F, p.x) * smoothstep(1.27F, 1.41F, p.y) * past(1.49F - p.y, 0.02F);
  weights.emplace_back(joint(side, shoulder), share * on_collarbone);
  // The neck's creases slope down to the front, and more so under the jaw.
  share_along_chain(weights, share * (1 - on_collarbone), hips,
                    {{spine, past(above(spine), 0.07F)},
                     {chest, past(above(chest), 0.07F)},
                     {upper_chest, past(above(upper_chest), 0.07F)},
                     {neck, past(above(neck) + 0.3F * (p.z + 0.02F), 0.035F)},
                     {head, past(above(head) + 0.6F * (p.z + 0.03F), 0.025F)}});
}

void weigh_arm(Weights& weights, Vec3 p, float share, Side side) {
  const float reach = (inverse(world_from_arm()) * p).x;
  share_along_chain(weights, share, joint(side, upper_arm),
                    {{joint(side, lower_arm), past(reach - elbow_reach, 0.055F)},
                     {joint(side, hand), past(reach - wrist_reach, 0.025F)}});
}

void weigh_leg(Weights& weights, Vec3 p, float share, Side side) {
  const Vec3 from_ankle = p - rest_position(foot);
  share_along_chain(weights, share, joint(side, upper_leg),
                    {{joint(side, lower_leg), past(rest_position(lower_leg).y - p.y, 0.07F)},
                     {joint(side, foot), past(0.3F * from_ankle.z - from_ankle.y, 0.042F)},
                     {joint(side, toes), past(p.z - rest_position(toes).z, 0.02F)}});
}

}  // namespace

Affine world_from_arm() { return {to_matrix(rotation_about({0, 0, 1}, rest_arm_lift - pi / 2)), shoulder_joint}; }

Vec3 rest_position(TrunkJoint trunk) {
  constexpr std::array<Vec3, trunk_joint_count> positions{{{0, 0.970F, -0.005F},
                                                           {0, 1.060F, 0},
                                                           {0, 1.170F, 0},
                                                           {0, 1.290F, -0.015F},
                                                           {0, 1.470F, -0.026F},
                                                           {0, 1.570F, -0.010F}}};
  return positions[trunk];
}

Vec3 rest_position(LimbJoint limb) {
  const std::array<Vec3, limb_joint_count> positions{{{0.086F, 0.920F, 0},
                                                      {0.088F, 0.500F, 0},
                                                      {0.093F, 0.072F, -0.026F},
                                                      {0.097F, 0.014F, 0.092F},
                                                      {0.020F, 1.420F, 0},
                                                      shoulder_joint,
                                                      world_from_arm() * Vec3{elbow_reach, 0, 0},
                                                      world_from_arm() * Vec3{wrist_reach, 0, 0}}};
  return positions[limb];
}

Body make_rig() {
  Body body;
  std::vector<Vec3> positions;
  const auto add = [&](Bone bone, int parent, Vec3 position) {
    const std::string name = name_of(bone);
    body.stated_bones[name] = body.skeleton.size();
    body.skeleton.push_back({name, parent, {parent < 0 ? position : position - positions[parent]}});
    positions.push_back(position);
  };
  for (int j = 0; j < trunk_joint_count; ++j) add(Bone::hips + j, j - 1, rest_position(TrunkJoint(j)));
  for (const Side side : both_sides) {
    for (int j = 0; j < limb_joint_count; ++j) {
      const auto limb = LimbJoint(j);
      const int parent = limb == shoulder ? upper_chest : limb == upper_leg ? hips : joint(side, limb) - 1;
      add(on_side(side, Bone::left_upper_leg + j), parent, rest_position(limb) * Vec3{outward(side), 1, 1});
    }
  }
  return body;
}

Influences weigh(Vec3 point, Vec3 shares) {
  const Side side = point.x < 0 ? Side::right : Side::left, other = point.x < 0 ? Side::left : Side::right;
  const Vec3 p{std::abs(point.x), point.y, point.z};
  // Where the legs meet, both pull.
  const float shared = (1 - past(p.x, 0.025F)) * smoothstep(0.78F, 0.83F, p.y);
  Weights weights;
  weigh_trunk(weights, p, shares.x, side);
  weigh_arm(weights, p, shares.y, side);
  weigh_leg(weights, p, shares.z * (1 - shared), side);
  weights.emplace_back(joint(other, upper_leg), shares.z * shared);
  return make_influences(std::move(weights));
}

}  // namespace sartor::builtin
