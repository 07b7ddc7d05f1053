// Every joint of the target follows the world rotation of its match in the source. Limbs and fingers are first laid
// along the source's, so that rest poses may differ; the trunk, clavicles, head and feet keep their own shape.
#include "sartor/body/retarget.hpp"

#include "sartor/body/clearance.hpp"
#include "sartor/body/grounding.hpp"
#include "sartor/body/joint_tree.hpp"
#include "sartor/body/performance.hpp"
#include "sartor/core/parallel.hpp"

namespace sartor {
namespace {

using enum Bone;

// A joint of the target turns by slerp(turn of `from`, turn of `to`, share) * alignment.
struct Drive {
  int from = -1, to = -1;  // Joints of the source; with none, the joint goes with its carrier.
  float share = 0;
  Quat alignment;  // Takes the target's bone to where the source's is in its reference pose.
};

// The two figures, both facing the front.
struct Pairing {
  const Anatomy& source;
  Anatomy target;
  std::vector<Drive> drives;

  bool both_have(Bone bone) const { return source.bones.has(bone) && target.bones.has(bone); }
  void drive(Bone bone, Quat alignment = {}) {
    if (both_have(bone)) drives[target.bones[bone]] = {source.bones[bone], source.bones[bone], 0, alignment};
  }
};

// How far along a chain of joints each one's bone has its middle, the first's counting as 0 and the last's as 1.
std::vector<float> chain_places(const Anatomy& anatomy, std::span<const int> chain) {
  std::vector<float> places(chain.size());
  float total = 1e-20F;
  for (int k = 1; k + 1 < chain.size(); ++k) {
    const float bone = distance(anatomy.positions[chain[k]], anatomy.positions[chain[k + 1]]);
    places[k] = total + bone / 2;
    total += bone;
  }
  for (float& place : places) place /= total;
  places.back() = 1;
  return places;
}

// Matches the ends of two chains, and between them the joints by how far along they are, however many each has.
void drive_chain(Pairing& pairing, std::span<const int> source, std::span<const int> target) {
  const std::vector<float> from = chain_places(pairing.source, source), to = chain_places(pairing.target, target);
  for (int k = 1; k < target.size(); ++k) {
    const int next = k + 1 == target.size() ? static_cast<int>(from.size()) - 1
                                            : static_cast<int>(std::ranges::lower_bound(from, to[k]) - from.begin());
    const int last = std::max(next - 1, 0);
    const float span = from[next] - from[last];
    pairing.drives[target[k]] = {source[last], source[next], span > 0 ? (to[k] - from[last]) / span : 1, {}};
  }
}

void drive_trunk(Pairing& pairing, const Skeleton& source, const Puppet& puppet) {
  const Humanoid& bones = pairing.source.bones;
  int top = bones[hips];
  for (const Bone bone : {spine, chest, upper_chest}) top = bones.has(bone) ? bones[bone] : top;
  const auto chain = [&](int first, int last) {
    std::vector<int> joints = is_under(source, last, first) ? path_down(source, first, last) : std::vector{last};
    joints.insert(joints.begin(), first);
    return joints;
  };
  std::vector<int> neck_chain = puppet.neck;
  neck_chain.insert(neck_chain.begin(), puppet.trunk.back());
  neck_chain.push_back(puppet.rest.bones[head]);
  drive_chain(pairing, chain(bones[hips], top), puppet.trunk);
  drive_chain(pairing, chain(top, bones[head]), neck_chain);
  for (const Bone bone : {hips, left_shoulder, right_shoulder}) pairing.drive(bone);
}

// Lays both bones of a limb along the source's, with the knees or elbows hinging alike.
void drive_limb(Pairing& pairing, Bone limb) {
  const auto frame = [&](const Anatomy& anatomy, Bone bone) {
    return frame_of(hinge_axis(anatomy, limb), anatomy.along(bone));
  };
  for (const Bone bone : {limb, limb + 1}) {
    pairing.drive(bone, frame(pairing.source, bone) * inverse(frame(pairing.target, bone)));
  }
}

// Both soles are flat already; only how far the toes point out can differ.
void drive_foot(Pairing& pairing, Bone foot) {
  const auto heading = [&](const Anatomy& anatomy) { return anatomy.along(foot) * Vec3{1, 0, 1}; };
  const Quat alignment =
      pairing.both_have(foot + 1) ? rotation_between(heading(pairing.target), heading(pairing.source)) : Quat{};
  pairing.drive(foot, alignment);
  pairing.drive(foot + 1, alignment);
}

// Only a hand with knuckles shows which way it points and where its palm faces.
std::optional<Quat> hand_frame(const Anatomy& anatomy, Side side) {
  const Bone index = on_side(side, left_index_proximal), little = on_side(side, left_little_proximal);
  if (!anatomy.bones.has(index) || !anatomy.bones.has(little)) return {};
  return frame_of(anatomy.at(index) - anatomy.at(little),
                  mix(anatomy.at(index), anatomy.at(little), 0.4F) - anatomy.at(on_side(side, left_hand)));
}

// Any other is taken to lie as in a T pose: in line with the forearm, with the thumb on the side that the elbow closes
// to.
Quat usual_hand_frame(const Anatomy& anatomy, Side side) {
  const Bone arm = on_side(side, left_upper_arm);
  return frame_of(cross(hinge_axis(anatomy, arm), anatomy.along(arm + 1)), anatomy.along(arm + 1));
}

// The one finger of a simple capture rig holds only noise, so such a source leaves the target's fingers as they rest.
void drive_hand(Pairing& pairing, Side side) {
  const auto frame = [&](const Anatomy& anatomy) {
    return hand_frame(anatomy, side).value_or(usual_hand_frame(anatomy, side));
  };
  const Quat of_hand = frame(pairing.source) * inverse(frame(pairing.target));
  pairing.drive(on_side(side, left_hand), of_hand);
  if (!hand_frame(pairing.source, side) || !hand_frame(pairing.target, side)) return;
  for (int finger = 0; finger < 5; ++finger) {
    Quat alignment = of_hand;
    for (int k = 0; k < 3; ++k) {
      const Bone bone = on_side(side, left_thumb_metacarpal) + (3 * finger + k);
      // Rigs disagree on where a thumb begins, so it keeps its own shape.
      if (finger > 0 && k < 2 && pairing.both_have(bone) && pairing.both_have(bone + 1)) {
        alignment = rotation_between(alignment * pairing.target.along(bone), pairing.source.along(bone)) * alignment;
      }
      pairing.drive(bone, alignment);
    }
  }
}

std::vector<Drive> pair_joints(const Skeleton& source, const Anatomy& reference, const Puppet& puppet) {
  Pairing pairing{reference, puppet.rest, std::vector<Drive>(puppet.carriers.size())};
  face_front(pairing.target);
  drive_trunk(pairing, source, puppet);
  for (const Bone limb : limbs) drive_limb(pairing, limb);
  for (const Side side : both_sides) {
    drive_foot(pairing, on_side(side, left_foot));
    drive_hand(pairing, side);
  }
  for (Drive& drive : pairing.drives) drive.alignment = drive.alignment * puppet.front_from_rest;
  return pairing.drives;
}

Posture follow(const Puppet& puppet, std::span<const Drive> drives, const Performance& performance, int frame) {
  const Humanoid& bones = puppet.rest.bones;
  const std::vector<Vec3>& rest = puppet.rest.positions;
  Posture posture(rest.size());
  for (int joint = 0; joint < rest.size(); ++joint) posture[joint].position = rest[joint];
  for (const int joint : puppet.carried[bones[hips]]) {
    if (const int carrier = puppet.carriers[joint]; joint != bones[hips]) {
      posture[joint] = {posture[carrier].turn,
                        posture[carrier].position + posture[carrier].turn * (rest[joint] - rest[carrier])};
    }
    if (const Drive& drive = drives[joint]; drive.from >= 0) {
      posture[joint].turn =
          slerp(performance.turns[drive.from][frame], performance.turns[drive.to][frame], drive.share) *
          drive.alignment;
    }
  }
  // Rigs put their root anywhere, but strides are measured from the hip joints.
  const float scale = leg_length(puppet.rest) / leg_length(performance.reference);
  const Vec3 pelvis = (performance.pelvis[frame] - performance.pelvis[performance.begin]) * scale;
  const Vec3 shift =
      pelvis - mix(posture[bones[left_upper_leg]].position, posture[bones[right_upper_leg]].position, 0.5F);
  for (const int joint : puppet.carried[bones[hips]]) posture[joint].position += shift;
  return posture;
}

}  // namespace

Clip retarget(const Body& source, const Clip& clip, const Body& target, const RetargetOptions& options,
              const Progress& progress) {
  check_bone_names(options.bones, {&source.skeleton, &target.skeleton});
  const Puppet puppet = make_puppet(target, map_bones(target, options.bones));
  const Performance performance = read_performance(source, clip, options, progress);
  const std::vector<Drive> drives = pair_joints(source.skeleton, performance.reference, puppet);

  std::vector<Posture> postures(performance.pelvis.size());
  parallel_for(static_cast<int>(postures.size()), 16,
               [&](int frame) { postures[frame] = follow(puppet, drives, performance, frame); });
  keep_arms_clear(puppet, postures, performance.fps);
  stand_on_floor(puppet, postures, performance.fps);

  std::vector<Pose> poses(performance.end - performance.begin);
  parallel_for(static_cast<int>(poses.size()), 16, [&](int frame) {
    poses[frame] = to_pose(puppet, target.skeleton, postures[performance.begin + frame]);
  });
  return make_clip(clip.name, target.skeleton, poses, performance.fps);
}

}  // namespace sartor
