#include "sartor/body/puppet.hpp"

#include <set>

#include "sartor/body/joint_tree.hpp"
#include "sartor/core/error.hpp"

namespace sartor {
namespace {

using enum Bone;

constexpr float adult_leg_length = 0.8F;  // m

bool carries(const Puppet& puppet, int carrier, int joint) {
  while (joint >= 0 && joint != carrier) joint = puppet.carriers[joint];
  return joint == carrier;
}

// Hangs each large bone from the one before it in a body, unless only helper joints already lie between the two.
void link_bones(Puppet& puppet) {
  const Humanoid& bones = puppet.rest.bones;
  const auto link = [&](int carrier, std::initializer_list<Bone> chain) {
    for (const Bone bone : chain) {
      if (!bones.has(bone)) continue;
      int above = puppet.carriers[bones[bone]];
      while (above >= 0 && above != carrier && !bones.uses(above)) above = puppet.carriers[above];
      if (carries(puppet, bones[bone], carrier))
        throw Error("the joint for {} is above the bone that should carry it", name_of(bone));
      if (above != carrier) puppet.carriers[bones[bone]] = carrier;
      carrier = bones[bone];
    }
    return carrier;
  };
  const int chest_top = link(bones[hips], {spine, chest, upper_chest});
  link(chest_top, {neck, head});
  for (const Side side : both_sides) {
    const Bone leg = on_side(side, left_upper_leg), shoulder = on_side(side, left_shoulder);
    link(bones[hips], {leg, leg + 1, leg + 2, leg + 3});
    link(chest_top, {shoulder, shoulder + 1, shoulder + 2, shoulder + 3});
  }
}

void find_trunk_and_neck(Puppet& puppet) {
  const Humanoid& bones = puppet.rest.bones;
  for (int joint = puppet.carriers[bones[head]]; joint != puppet.carriers[bones[hips]];
       joint = puppet.carriers[joint]) {
    std::vector<int>& chain = carries(puppet, joint, bones[left_hand]) ? puppet.trunk : puppet.neck;
    chain.insert(chain.begin(), joint);
  }
}

// Joints that have skin but hang outside the hips, as Rigify's breasts and pelvis can, go with the nearest of the
// trunk.
void adopt_strays(Puppet& puppet, const Body& body) {
  std::set<int> skinned;
  for (const Part& part : body.parts) {
    for (const Influences& influences : part.influences) skinned.insert(influences.joints[0]);
  }
  const std::vector<Vec3>& at = puppet.rest.positions;
  const int root = puppet.rest.bones[hips];
  for (const int joint : skinned) {
    if (carries(puppet, root, joint) || carries(puppet, joint, root)) continue;
    puppet.carriers[joint] =
        std::ranges::min(puppet.trunk, {}, [&](int other) { return distance(at[other], at[joint]); });
  }
}

void find_carried(Puppet& puppet) {
  const int count = static_cast<int>(puppet.carriers.size());
  std::vector<std::vector<int>> children(count);
  for (int joint = 0; joint < count; ++joint) {
    if (puppet.carriers[joint] >= 0) children[puppet.carriers[joint]].push_back(joint);
  }
  for (int joint = 0; joint < count; ++joint) {
    std::vector<int>& list = puppet.carried.emplace_back(1, joint);
    for (int k = 0; k < list.size(); ++k) list.insert(list.end(), children[list[k]].begin(), children[list[k]].end());
  }
}

void find_owners(Puppet& puppet) {
  const Humanoid& bones = puppet.rest.bones;
  std::set<int> large(puppet.trunk.begin(), puppet.trunk.end());
  large.insert(
      {bones[neck], bones[head], bones[left_toes], bones[right_toes], bones[left_shoulder], bones[right_shoulder]});
  for (const Bone limb : limbs) large.insert({bones[limb], bones[limb + 1], bones[limb + 2]});
  puppet.owners.assign(puppet.carriers.size(), -1);
  for (const int joint : puppet.carried[bones[hips]]) {
    puppet.owners[joint] = large.contains(joint) ? joint : puppet.owners[puppet.carriers[joint]];
  }
}

std::vector<Probe> thin_out(const std::vector<Probe>& skin, std::span<const Vec3> directions) {
  if (skin.empty()) return {};
  std::set<std::size_t> kept;
  for (const Vec3 direction : directions) {
    kept.insert(std::ranges::max_element(skin, {}, [&](const Probe& probe) { return dot(probe.rest, direction); }) -
                skin.begin());
  }
  for (std::size_t k = 0; k < skin.size(); k += skin.size() / 24 + 1) kept.insert(k);
  std::vector<Probe> probes;
  probes.reserve(kept.size());
  for (const std::size_t k : kept) probes.push_back(skin[k]);
  return probes;
}

void find_probes(Puppet& puppet, const Body& body) {
  std::vector<std::vector<Probe>> skins(puppet.carriers.size());
  for (const Part& part : body.parts) {
    const std::vector<Vec3> positions = morphed_positions(part);
    for (int vertex = 0; vertex < part.influences.size(); ++vertex) {
      const int owner = puppet.owners[part.influences[vertex].joints[0]];
      if (owner >= 0) skins[owner].push_back({positions[vertex], part.influences[vertex]});
    }
  }
  const std::vector<Vec3> directions = spread_directions(96);
  for (int joint = 0; joint < skins.size(); ++joint) {
    // A bone with no skin touches the floor with its joint.
    if (puppet.owners[joint] == joint)
      skins[joint].push_back({puppet.rest.positions[joint], make_influences({{joint, 1.0F}})});
    puppet.probes.push_back(thin_out(skins[joint], directions));
  }
}

}  // namespace

Puppet make_puppet(const Body& body, const Humanoid& bones) {
  Puppet puppet{{bones, joint_positions(body.skeleton, rest_pose(body.skeleton))}};
  puppet.size = leg_length(puppet.rest) / adult_leg_length;
  if (!(puppet.size > 0)) throw Error("the body's legs have no length");
  for (const Joint& joint : body.skeleton) puppet.carriers.push_back(joint.parent);
  link_bones(puppet);
  find_trunk_and_neck(puppet);
  adopt_strays(puppet, body);
  find_carried(puppet);
  find_owners(puppet);
  find_probes(puppet, body);

  Anatomy facing = puppet.rest;
  puppet.front_from_rest = face_front(facing);
  for (int limb = 0; limb < limbs.size(); ++limb)
    puppet.hinges[limb] = inverse(puppet.front_from_rest) * hinge_axis(facing, limbs[limb]);
  return puppet;
}

// A Fibonacci spiral.
std::vector<Vec3> spread_directions(int count) {
  std::vector<Vec3> directions{leftward, -leftward, upward, -upward, frontward, -frontward};
  for (int k = 0; k < count - 6; ++k) {
    const float y = 1 - (2 * k + 1.0F) / (count - 6), radius = std::sqrt(1 - y * y),
                angle = k * 2 * pi / std::numbers::phi_v<float>;
    directions.push_back({radius * std::cos(angle), y, radius * std::sin(angle)});
  }
  return directions;
}

Posture to_posture(const Puppet& puppet, const Skeleton& skeleton, const Pose& pose) {
  Posture posture;
  for (const Affine& matrix : skinning_matrices(skeleton, pose)) {
    posture.push_back({to_transform(matrix).rotation, matrix * puppet.rest.positions[posture.size()]});
  }
  return posture;
}

Pose to_pose(const Puppet& puppet, const Skeleton& skeleton, const Posture& posture) {
  Pose pose = rest_pose(skeleton);
  std::vector<Affine> world = world_from_joints(skeleton, pose);
  for (int joint = 0; joint < skeleton.size(); ++joint) {
    world[joint] = {to_matrix(posture[joint].turn) * world[joint].linear, posture[joint].position};
    const int parent = skeleton[joint].parent;
    const bool free = puppet.carriers[joint] != parent || joint == puppet.rest.bones[hips];
    if (!free && (parent < 0 || posture[joint].turn == posture[parent].turn)) continue;
    Affine local = parent < 0 ? world[joint] : inverse(world[parent]) * world[joint];
    local.linear = local.linear * inverse(to_affine({.scale = pose[joint].scale}).linear);
    pose[joint].rotation = to_transform(local).rotation;
    if (free) pose[joint].translation = local.translation;
  }
  return pose;
}

Vec3 place(const Puppet& puppet, const Posture& posture, const Probe& probe) {
  Vec3 sum;
  for (int k = 0; k < 4 && probe.influences.weights[k] > 0; ++k) {
    const int joint = probe.influences.joints[k];
    sum += (posture[joint].turn * (probe.rest - puppet.rest.positions[joint]) + posture[joint].position) *
           probe.influences.weights[k];
  }
  return sum;
}

float lowest_height(const Puppet& puppet, const Posture& posture, std::span<const int> joints) {
  float height = infinity;
  for (const int joint : joints) {
    for (const Probe& probe : puppet.probes[joint]) height = std::min(height, place(puppet, posture, probe).y);
  }
  return height;
}

float lowest_height(const Puppet& puppet, const Posture& posture) {
  return lowest_height(puppet, posture, puppet.carried[puppet.rest.bones[hips]]);
}

void swing(const Puppet& puppet, Posture& posture, int joint, Quat turn) {
  const Vec3 pivot = posture[joint].position;
  for (const int other : puppet.carried[joint]) {
    posture[other] = {turn * posture[other].turn, pivot + turn * (posture[other].position - pivot)};
  }
}

void reach(const Puppet& puppet, Posture& posture, int limb, Vec3 goal) {
  const Humanoid& bones = puppet.rest.bones;
  const int top = bones[limbs[limb]], middle = bones[limbs[limb] + 1], end = bones[limbs[limb] + 2];
  const Quat end_turn = posture[end].turn;
  const Vec3 root = posture[top].position, hinge = posture[top].turn * puppet.hinges[limb];
  const Vec3 upper = posture[middle].position - root, lower = posture[end].position - posture[middle].position;

  // The law of cosines, for the parts of the two bones that lie across the hinge.
  const Vec3 a = upper - hinge * dot(upper, hinge), b = lower - hinge * dot(lower, hinge);
  const float wanted = dot(a, b) + (length_squared(goal - root) - length_squared(upper + lower)) / 2;
  const float bend = std::atan2(length(cross(a, b)), dot(a, b));
  const float new_bend = std::acos(std::clamp(wanted / (length(a) * length(b) + 1e-20F), -1.0F, 1.0F));
  swing(puppet, posture, middle, rotation_about(hinge, new_bend - bend));
  swing(puppet, posture, top, rotation_between(posture[end].position - root, goal - root));
  swing(puppet, posture, end, normalize(end_turn * inverse(posture[end].turn)));
}

}  // namespace sartor
