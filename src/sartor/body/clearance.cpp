#include "sartor/body/clearance.hpp"

#include "sartor/body/smoothing.hpp"
#include "sartor/core/parallel.hpp"

namespace sartor {
namespace {

constexpr float gap = 0.015F;  // m, for an adult.
constexpr float widest_swing = radians(35);

// The convex hull of one bone's skin, grown by the gap, in the rest pose.
struct Hull {
  int joint;
  Vec3 centre, axis;         // Arms are pushed straight away from this line, never out through the bone's ends.
  std::vector<Vec4> planes;  // Normal and distance from the centre.
};

Hull make_hull(const Puppet& puppet, int joint, Vec3 axis) {
  Box box;
  for (const Probe& probe : puppet.probes[joint]) box.include(probe.rest);
  Hull hull{joint, box.centre(), normalize(axis), {}};
  for (const Vec3 normal : spread_directions(96)) {
    float extent = -infinity;
    for (const Probe& probe : puppet.probes[joint]) extent = std::max(extent, dot(probe.rest - hull.centre, normal));
    hull.planes.push_back(extend(normal, extent + gap * puppet.size));
  }
  return hull;
}

std::vector<Hull> make_hulls(const Puppet& puppet) {
  std::vector<Hull> hulls;
  hulls.reserve(puppet.trunk.size() + 2);
  for (const int joint : puppet.trunk)
    hulls.push_back(make_hull(puppet, joint, inverse(puppet.front_from_rest) * upward));
  for (const Bone thigh : {Bone::left_upper_leg, Bone::right_upper_leg}) {
    hulls.push_back(make_hull(puppet, puppet.rest.bones[thigh], puppet.rest.along(thigh)));
  }
  return hulls;
}

// The move that takes a point out of a hull; zero if it is outside.
Vec3 way_out(const Hull& hull, Vec3 point) {
  const Vec3 offset = point - hull.centre;
  if (std::ranges::any_of(hull.planes, [&](Vec4 plane) { return dot(plane.xyz(), offset) >= plane.w; })) return {};
  const Vec3 outward = normalize(offset - hull.axis * dot(offset, hull.axis));
  float depth = 1e3F;
  for (const Vec4 plane : hull.planes) {
    const float approach = dot(plane.xyz(), outward);
    if (approach > 0) depth = std::min(depth, (plane.w - dot(plane.xyz(), offset)) / approach);
  }
  return outward * depth;
}

// Without the top of the upper arm, which lies against the chest in any pose.
std::vector<Probe> arm_probes(const Puppet& puppet, Bone arm) {
  const Vec3 bone = puppet.rest.along(arm);
  std::vector<Probe> probes;
  for (const int joint : puppet.carried[puppet.rest.bones[arm]]) {
    for (const Probe& probe : puppet.probes[joint]) {
      if (joint != puppet.rest.bones[arm] || dot(probe.rest - puppet.rest.at(arm), bone) > 0.75F * dot(bone, bone))
        probes.push_back(probe);
    }
  }
  return probes;
}

Quat to_rotation(Vec3 axis_times_angle) { return rotation_about(axis_times_angle, length(axis_times_angle)); }

// Adds to a swing, given as axis times angle, until no point is in a hull. Each step frees the deepest.
Vec3 free_arm(const Puppet& puppet, std::span<const Hull> hulls, const Posture& posture, Vec3 shoulder,
              std::span<const Vec3> levers, Vec3 swung) {
  for (int step = 0; step < 4; ++step) {
    Vec3 push, lever;
    for (const Hull& hull : hulls) {
      const Stance& bone = posture[hull.joint];
      const Mat3 rest_from_arm = to_matrix(inverse(bone.turn) * to_rotation(swung));
      const Vec3 origin = inverse(bone.turn) * (shoulder - bone.position) + puppet.rest.positions[hull.joint];
      for (const Vec3 point : levers) {
        const Vec3 out = way_out(hull, origin + rest_from_arm * point);
        if (length_squared(out) <= length_squared(push)) continue;
        push = bone.turn * out;
        lever = to_rotation(swung) * point;
      }
    }
    if (length(push) < 0.001F * puppet.size) break;
    swung += cross(lever, push) / length_squared(lever);
    swung *= widest_swing / std::max(widest_swing, length(swung));
  }
  return swung;
}

}  // namespace

void keep_arms_clear(const Puppet& puppet, std::span<Posture> postures, float fps) {
  const int count = static_cast<int>(postures.size());
  const std::vector<Hull> hulls = make_hulls(puppet);
  for (const Bone arm : {Bone::left_upper_arm, Bone::right_upper_arm}) {
    const int joint = puppet.rest.bones[arm], chest = puppet.trunk.back();
    const std::vector<Probe> probes = arm_probes(puppet, arm);
    // Freeing and smoothing by turns leaves a swing that begins before the arm would touch. It is kept in the chest's
    // frame, where it is steady while the figure spins.
    std::vector<Vec3> swings(count);
    for (const float seconds : {0.2F, 0.15F, 0.1F, 0.08F, 0.06F}) {
      parallel_for(count, 8, [&](int frame) {
        const Posture& posture = postures[frame];
        std::vector<Vec3> levers;
        levers.reserve(probes.size());
        for (const Probe& probe : probes) levers.push_back(place(puppet, posture, probe) - posture[joint].position);
        const Quat turn = posture[chest].turn;
        swings[frame] =
            inverse(turn) * free_arm(puppet, hulls, posture, posture[joint].position, levers, turn * swings[frame]);
      });
      swings = blur(swings, static_cast<int>(std::lround(seconds * fps)));
    }
    for (int frame = 0; frame < count; ++frame)
      swing(puppet, postures[frame], joint, to_rotation(postures[frame][chest].turn * swings[frame]));
  }
}

}  // namespace sartor
