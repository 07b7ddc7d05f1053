#include "sartor/body/figure.hpp"

#include <set>

#include "sartor/body/joint_tree.hpp"
#include "sartor/core/error.hpp"

namespace sartor {
namespace {

using enum Bone;

constexpr float adult_leg_length = 0.8F;  // m

bool carries(const Figure& figure, int carrier, int joint) {
  while (joint >= 0 && joint != carrier) joint = figure.carriers[joint];
  return joint == carrier;
}

// Hangs each large bone from the one before it in a body, unless only helper joints already lie between the two.
void link_bones(Figure& figure) {
  const Humanoid& bones = figure.rest.bones;
  const auto link = [&](int carrier, std::initializer_list<Bone> chain) {
    for (const Bone bone : chain) {
      if (!bones.has(bone)) continue;
      int above = figure.carriers[bones[bone]];
      while (above >= 0 && above != carrier && !bones.uses(above)) above = figure.carriers[above];
      if (carries(figure, bones[bone], carrier)) throw Error("the joint for {} is above the bone that should carry it", name_of(bone));
      if (above != carrier) figure.carriers[bones[bone]] = carrier;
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

void find_trunk_and_neck(Figure& figure) {
  const Humanoid& bones = figure.rest.bones;
  for (int joint = figure.carriers[bones[head]]; joint != figure.carriers[bones[hips]]; joint = figure.carriers[joint]) {
    std::vector<int>& chain = carries(figure, joint, bones[left_hand]) ? figure.trunk : figure.neck;
    chain.insert(chain.begin(), joint);
  }
}

// Joints that have skin but hang outside the hips, as Rigify's breasts and pelvis can, go with the nearest of the trunk.
void adopt_strays(Figure& figure, const Body& body) {
  std::set<int> skinned;
  for (const Part& part : body.parts) {
    for (const Influences& influences : part.influences) skinned.insert(influences.joints[0]);
  }
  const std::vector<Vec3>& at = figure.rest.positions;
  const int root = figure.rest.bones[hips];
  for (const int joint : skinned) {
    if (carries(figure, root, joint) || carries(figure, joint, root)) continue;
    figure.carriers[joint] = std::ranges::min(figure.trunk, {}, [&](int other) { return distance(at[other], at[joint]); });
  }
}

void find_carried(Figure& figure) {
  const int count = static_cast<int>(figure.carriers.size());
  std::vector<std::vector<int>> children(count);
  for (int joint = 0; joint < count; ++joint) {
    if (figure.carriers[joint] >= 0) children[figure.carriers[joint]].push_back(joint);
  }
  for (int joint = 0; joint < count; ++joint) {
    std::vector<int>& list = figure.carried.emplace_back(1, joint);
    for (int k = 0; k < list.size(); ++k) list.insert(list.end(), children[list[k]].begin(), children[list[k]].end());
  }
}

void find_owners(Figure& figure) {
  const Humanoid& bones = figure.rest.bones;
  std::set<int> large(figure.trunk.begin(), figure.trunk.end());
  large.insert({bones[neck], bones[head], bones[left_toes], bones[right_toes], bones[left_shoulder], bones[right_shoulder]});
  for (const Bone limb : limbs) large.insert({bones[limb], bones[limb + 1], bones[limb + 2]});
  figure.owners.assign(figure.carriers.size(), -1);
  for (const int joint : figure.carried[bones[hips]]) {
    figure.owners[joint] = large.contains(joint) ? joint : figure.owners[figure.carriers[joint]];
  }
}

std::vector<Probe> thin_out(const std::vector<Probe>& skin, std::span<const Vec3> directions) {
  if (skin.empty()) return {};
  std::set<std::size_t> kept;
  for (const Vec3 direction : directions) {
    kept.insert(std::ranges::max_element(skin, {}, [&](const Probe& probe) { return dot(probe.rest, direction); }) - skin.begin());
  }
  for (std::size_t k = 0; k < skin.size(); k += skin.size() / 24 + 1) kept.insert(k);
  std::vector<Probe> probes;
  probes.reserve(kept.size());
  for (const std::size_t k : kept) probes.push_back(skin[k]);
  return probes;
}

void find_probes(Figure& figure, const Body& body) {
  std::vector<std::vector<Probe>> skins(figure.carriers.size());
  for (const Part& part : body.parts) {
    const std::vector<Vec3> positions = morphed_positions(part);
    for (int vertex = 0; vertex < part.influences.size(); ++vertex) {
      const int owner = figure.owners[part.influences[vertex].joints[0]];
      if (owner >= 0) skins[owner].push_back({positions[vertex], part.influences[vertex]});
    }
  }
  const std::vector<Vec3> directions = spread_directions(96);
  for (int joint = 0; joint < skins.size(); ++joint) {
    // A bone with no skin touches the floor with its joint.
    if (figure.owners[joint] == joint) skins[joint].push_back({figure.rest.positions[joint], make_influences({{joint, 1.0F}})});
    figure.probes.push_back(thin_out(skins[joint], directions));
  }
}

}  // namespace

Figure make_figure(const Body& body, const Humanoid& bones) {
  Figure figure{{bones, joint_positions(body.skeleton, rest_pose(body.skeleton))}};
  figure.size = leg_length(figure.rest) / adult_leg_length;
  if (!(figure.size > 0)) throw Error("the body's legs have no length");
  for (const Joint& joint : body.skeleton) figure.carriers.push_back(joint.parent);
  link_bones(figure);
  find_trunk_and_neck(figure);
  adopt_strays(figure, body);
  find_carried(figure);
  find_owners(figure);
  find_probes(figure, body);

  Anatomy facing = figure.rest;
  figure.front_from_rest = face_front(facing);
  for (int limb = 0; limb < limbs.size(); ++limb) figure.hinges[limb] = inverse(figure.front_from_rest) * hinge_axis(facing, limbs[limb]);
  return figure;
}

// A Fibonacci spiral.
std::vector<Vec3> spread_directions(int count) {
  std::vector<Vec3> directions{leftward, -leftward, upward, -upward, frontward, -frontward};
  for (int k = 0; k < count - 6; ++k) {
    const float y = 1 - (2 * k + 1.0F) / (count - 6), radius = std::sqrt(1 - y * y), angle = k * 2 * pi / std::numbers::phi_v<float>;
    directions.push_back({radius * std::cos(angle), y, radius * std::sin(angle)});
  }
  return directions;
}

Posture to_posture(const Figure& figure, const Skeleton& skeleton, const Pose& pose) {
  Posture posture;
  for (const Affine& matrix : skinning_matrices(skeleton, pose)) {
    posture.push_back({to_transform(matrix).rotation, matrix * figure.rest.positions[posture.size()]});
  }
  return posture;
}

Pose to_pose(const Figure& figure, const Skeleton& skeleton, const Posture& posture) {
  Pose pose = rest_pose(skeleton);
  std::vector<Affine> world = world_from_joints(skeleton, pose);
  for (int joint = 0; joint < skeleton.size(); ++joint) {
    world[joint] = {to_matrix(posture[joint].turn) * world[joint].linear, posture[joint].position};
    const int parent = skeleton[joint].parent;
    const bool free = figure.carriers[joint] != parent || joint == figure.rest.bones[hips];
    if (!free && (parent < 0 || posture[joint].turn == posture[parent].turn)) continue;
    Affine local = parent < 0 ? world[joint] : inverse(world[parent]) * world[joint];
    local.linear = local.linear * inverse(to_affine({.scale = pose[joint].scale}).linear);
    pose[joint].rotation = to_transform(local).rotation;
    if (free) pose[joint].translation = local.translation;
  }
  return pose;
}

Vec3 place(const Figure& figure, const Posture& posture, const Probe& probe) {
  Vec3 sum;
  for (int k = 0; k < 4 && probe.influences.weights[k] > 0; ++k) {
    const int joint = probe.influences.joints[k];
    sum += (posture[joint].turn * (probe.rest - figure.rest.positions[joint]) + posture[joint].position) * probe.influences.weights[k];
  }
  return sum;
}

float lowest_height(const Figure& figure, const Posture& posture, std::span<const int> joints) {
  float height = infinity;
  for (const int joint : joints) {
    for (const Probe& probe : figure.probes[joint]) height = std::min(height, place(figure, posture, probe).y);
  }
  return height;
}

float lowest_height(const Figure& figure, const Posture& posture) {
  return lowest_height(figure, posture, figure.carried[figure.rest.bones[hips]]);
}

void swing(const Figure& figure, Posture& posture, int joint, Quat turn) {
  const Vec3 pivot = posture[joint].position;
  for (const int other : figure.carried[joint]) {
    posture[other] = {turn * posture[other].turn, pivot + turn * (posture[other].position - pivot)};
  }
}

void reach(const Figure& figure, Posture& posture, int limb, Vec3 goal) {
  const Humanoid& bones = figure.rest.bones;
  const int top = bones[limbs[limb]], middle = bones[limbs[limb] + 1], end = bones[limbs[limb] + 2];
  const Quat end_turn = posture[end].turn;
  const Vec3 root = posture[top].position, hinge = posture[top].turn * figure.hinges[limb];
  const Vec3 upper = posture[middle].position - root, lower = posture[end].position - posture[middle].position;

  // The law of cosines, for the parts of the two bones that lie across the hinge.
  const Vec3 a = upper - hinge * dot(upper, hinge), b = lower - hinge * dot(lower, hinge);
  const float wanted = dot(a, b) + (length_squared(goal - root) - length_squared(upper + lower)) / 2;
  const float bend = std::atan2(length(cross(a, b)), dot(a, b));
  const float new_bend = std::acos(std::clamp(wanted / (length(a) * length(b) + 1e-20F), -1.0F, 1.0F));
  swing(figure, posture, middle, rotation_about(hinge, new_bend - bend));
  swing(figure, posture, top, rotation_between(posture[end].position - root, goal - root));
  swing(figure, posture, end, normalize(end_turn * inverse(posture[end].turn)));
}

}  // namespace sartor
