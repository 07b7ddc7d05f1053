#include "sartor/wardrobe/bones.hpp"

#include "sartor/body/joint_tree.hpp"
#include "sartor/body/shape.hpp"
#include "sartor/core/error.hpp"

namespace sartor {
namespace {

// For each of the garment's joints, the body's of that name, or -1. Names need not be unique, so a garment that was
// saved with the body's skeleton is matched by place first. Two garments may each have a "Bone" of their own, so a
// joint that moves no skin must also stand about where its namesake does.
std::vector<int> find_namesakes(const Skeleton& own, const Skeleton& skeleton, const Skin& skin) {
  std::vector<bool> moves_skin(std::max<std::size_t>(skeleton.size(), 1));
  for (const Influences& influences : skin.influences) {
    for (const int joint : influences.joints) moves_skin[joint] = true;
  }
  for (int joint = std::ssize(skeleton) - 1; joint >= 0; --joint) {
    if (moves_skin[joint] && skeleton[joint].parent >= 0) moves_skin[skeleton[joint].parent] = true;
  }
  const std::vector<Vec3> places = joint_positions(own, rest_pose(own)),
                          theirs = joint_positions(skeleton, rest_pose(skeleton));
  std::vector<int> namesakes(own.size(), -1);
  for (int joint = 0; joint < own.size(); ++joint) {
    for (int other = 0; other < skeleton.size(); ++other) {
      if (skeleton[other].name != own[joint].name || (namesakes[joint] >= 0 && other != joint)) continue;
      if (moves_skin[other] || distance(places[joint], theirs[other]) < 0.03F) namesakes[joint] = other;
    }
  }
  return namesakes;
}

Vec3 mean_near(Vec3 point, std::span<const Vec3> positions, std::span<const Vec3> values) {
  Vec3 sum;
  float total = 1e-30F;
  for (int vertex = 0; vertex < positions.size(); ++vertex) {
    const float weight = std::pow(length_squared(positions[vertex] - point) + square(0.02F), -2.0F);
    sum += values[vertex] * weight;
    total += weight;
  }
  return sum / total;
}

}  // namespace

Graft graft_bones(const Garment& garment, const Wearer& wearer, Body& body) {
  const Skeleton& own = garment.skeleton;
  Skeleton& skeleton = body.skeleton;
  Graft graft{find_namesakes(own, skeleton, wearer.skin()), static_cast<int>(skeleton.size())};
  if (std::ranges::count(graft.joints, -1) == 0) return graft;

  // What the body has, or another humanoid has, and everything above that, is the figure's and not the garment's.
  std::vector<int> counterparts = graft.joints;
  std::vector<bool> is_figure(own.size());
  const Humanoid theirs = find_bones(Body{own}), ours = find_bones(body);
  for (int bone = 0; bone < bone_count && missing_bones(theirs).empty(); ++bone) {
    if (theirs.joints[bone] < 0) continue;
    is_figure[theirs.joints[bone]] = true;
    if (counterparts[theirs.joints[bone]] < 0) counterparts[theirs.joints[bone]] = ours.joints[bone];
  }
  for (int joint = std::ssize(own) - 1; joint >= 0; --joint) {
    is_figure[joint] = is_figure[joint] || graft.joints[joint] >= 0;
    if (is_figure[joint] && own[joint].parent >= 0) is_figure[own[joint].parent] = true;
  }

  const std::vector<Affine> places = world_from_joints(own, rest_pose(own));
  std::vector<Affine> world = world_from_joints(skeleton, rest_pose(skeleton));
  for (int joint = 0; joint < own.size(); ++joint) {
    if (is_figure[joint]) continue;
    int parent = -1;
    for (int above = own[joint].parent; above >= 0 && parent < 0; above = own[above].parent)
      parent = counterparts[above];
    // A bare root, such as an armature's own node, may stand anywhere, so its children look for themselves.
    const bool is_bare = parent < 0 && std::ranges::none_of(
                                           garment.part.influences,
                                           [&](const Influences& influences) {
                                             return influences.joints[0] == joint && influences.weights[0] > 0;
                                           });
    if (is_bare && own[joint].parent < 0 && length(places[joint].translation) < 1e-4F) continue;
    if (parent < 0 && graft.first_new > 0)
      parent = wearer.skin().influences[wearer.vertex_at(wearer.locate(places[joint].translation))].joints[0];
    graft.joints[joint] = counterparts[joint] = std::ssize(skeleton);
    skeleton.push_back({own[joint].name, parent,
                        to_transform(parent < 0 ? places[joint] : inverse(world[parent]) * places[joint]), -1,
                        own[joint].key_offsets});
    world.push_back(places[joint]);
  }
  if (skeleton.size() > 65535) throw Error("{} joints are too many", skeleton.size());
  return graft;
}

std::vector<Influences> graft_weights(const Graft& graft, std::span<const Influences> own,
                                      std::span<const Influences> otherwise) {
  // Where only some of another rig's joints have namesakes, their weights would tear the cloth.
  const bool is_other_rig = std::ranges::any_of(own, [&](const Influences& influences) {
    return influences.weights[0] > 0 && graft.joints[influences.joints[0]] < 0;
  });
  std::vector<Influences> grafted(std::max(own.size(), otherwise.size()));
  std::vector<std::pair<int, float>> weights;
  for (int vertex = 0; vertex < grafted.size(); ++vertex) {
    weights.clear();
    float lacking = 1;
    for (int k = 0; k < 4 && !own.empty() && own[vertex].weights[k] > 0; ++k) {
      const int joint = graft.joints[own[vertex].joints[k]];
      if (joint < (is_other_rig ? graft.first_new : 0)) continue;
      weights.emplace_back(joint, own[vertex].weights[k]);
      lacking -= own[vertex].weights[k];
    }
    for (int k = 0; k < 4 && lacking > 1e-4F && !otherwise.empty(); ++k)
      weights.emplace_back(otherwise[vertex].joints[k], otherwise[vertex].weights[k] * lacking);
    grafted[vertex] = make_influences(weights);
  }
  return grafted;
}

void follow_cloth(const Graft& graft, std::span<const Vec3> before, const Part& fitted, Skeleton& skeleton) {
  if (graft.first_new == skeleton.size()) return;
  const std::vector<Vec3> places = joint_positions(skeleton, rest_pose(skeleton));
  const auto shifts_by = [&](std::span<const Vec3> offsets, std::vector<Vec3> shifts) {
    for (int joint = graft.first_new; joint < skeleton.size(); ++joint)
      shifts[joint] = mean_near(places[joint], before, offsets);
    return shifts;
  };
  for (const ShapeKey& key : fitted.keys) {
    const bool is_bodys =
        std::ranges::any_of(skeleton, [&](const Joint& joint) { return joint.key_offsets.contains(key.name); });
    if (is_bodys)
      state_offsets(skeleton, key.name, shifts_by(key.positions, world_shifts(skeleton, key.name)), graft.first_new);
  }
  std::vector<Vec3> moves = fitted.mesh.positions;
  for (int vertex = 0; vertex < moves.size(); ++vertex) moves[vertex] -= before[vertex];
  shift_joints(skeleton, shifts_by(moves, std::vector<Vec3>(skeleton.size())));
}

}  // namespace sartor
