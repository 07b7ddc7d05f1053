// A player puts a vertex at Σ weight · world_from_joint · joint_from_mesh · vertex. That is unchanged if the vertex is
// first moved by any map S and each joint rests at S · inverse(joint_from_mesh), so S is ours to choose for each skin.
#include "sartor/io/node_tree.hpp"

#include <numeric>
#include <optional>
#include <ranges>
#include <set>

#include "sartor/core/error.hpp"

namespace sartor {
namespace {

float size_of(const Mat3& m) { return std::cbrt(std::abs(determinant(m))); }

// The S that stands a skin as the file shows it. Where the nodes are in the bind pose, every joint gives the same one.
// Where they are posed, the top joint gives it only roughly, and we take the nearest of the spaces that exporters use.
Affine choose_skin_space(const NodeTree& tree, int index, int top, const std::vector<Affine>& world) {
  const NodeSkin& skin = tree.skins[index];
  const Affine shown = world[skin.joints[top]] * skin.joint_from_mesh[top];
  bool posed = false;
  for (int k = 0; k < skin.joints.size(); ++k) {
    posed = posed || !nearly_equal(world[skin.joints[k]] * skin.joint_from_mesh[k], shown, 1e-3F);
  }
  if (!posed) return nearly_equal(shown, {}) ? Affine{} : shown;

  std::vector<Affine> spaces{Affine{}};
  for (const NodeMesh& mesh : tree.meshes) {
    if (mesh.skin == index) spaces.push_back(world[mesh.node]);
  }
  for (int node = tree.nodes[skin.joints[top]].parent; node >= 0; node = tree.nodes[node].parent) {
    spaces.push_back(world[node]);
  }
  // Size and the way up count first, then the way it faces. Both are rounded, so that the plainest space wins a tie.
  const auto mismatch = [&](const Affine& space) {
    const Mat3 a = transpose(space.linear), b = transpose(shown.linear);
    const float size = std::abs(std::log(size_of(a) / size_of(b)));
    return std::tuple(std::round(4 * (size + distance(normalize(a.y), normalize(b.y)))),
                      std::round(4 * distance(normalize(a.z), normalize(b.z))), !nearly_equal(space, shown, 1e-3F));
  };
  const Affine best = std::ranges::min(spaces, {}, mismatch);
  return std::get<0>(mismatch(best)) < 4 ? best : shown;
}

// The nodes in the bind pose. Where skins disagree about a joint, the one with more joints wins.
std::vector<Node> bind_pose(const NodeTree& tree, const std::vector<int>& order, std::vector<Affine>& world_from_skin) {
  std::vector<Node> nodes = tree.nodes;
  for (Node& node : nodes) {
    if (!is_invertible(to_affine(node.local))) node.local.scale = {1, 1, 1};  // Files hide things by a zero scale.
  }
  std::vector<Affine> world = world_from_nodes(nodes);
  std::vector<std::optional<Affine>> bound(nodes.size());
  std::vector<int> depth(nodes.size()), skins(tree.skins.size());
  std::vector<bool> settled(nodes.size());  // Bound, or below a node that is.
  for (const int node : order) depth[node] = nodes[node].parent < 0 ? 0 : depth[nodes[node].parent] + 1;
  std::iota(skins.begin(), skins.end(), 0);
  std::ranges::stable_sort(skins, std::greater(), [&](int skin) { return tree.skins[skin].joints.size(); });

  world_from_skin.resize(skins.size());
  for (const int index : skins) {
    const auto& [joints, joint_from_mesh] = tree.skins[index];
    const auto rank = [&](int node) { return std::pair(!bound[node], depth[node]); };
    const int top = static_cast<int>(std::ranges::min_element(joints, {}, rank) - joints.begin());
    const Affine space = world_from_skin[index] =
        settled[joints[top]] ? world[joints[top]] * joint_from_mesh[top] : choose_skin_space(tree, index, top, world);
    for (int k = 0; k < joints.size(); ++k) {
      if (!bound[joints[k]] && is_invertible(joint_from_mesh[k]))
        bound[joints[k]] = space * inverse(joint_from_mesh[k]);
    }
    for (const int node : order) {
      const int parent = nodes[node].parent;
      const Affine above = parent < 0 ? Affine{} : world[parent];
      if (bound[node] && !nearly_equal(*bound[node], above * to_affine(nodes[node].local))) {
        nodes[node].local = to_transform(inverse(above) * *bound[node]);
      }
      world[node] = above * to_affine(nodes[node].local);
      settled[node] = bound[node] || (parent >= 0 && settled[parent]);
    }
  }
  return nodes;
}

// Skins' joints and animated nodes, with all their ancestors.
Skeleton make_skeleton(const NodeTree& tree, std::vector<Node> nodes, const std::vector<int>& order,
                       std::vector<int>& joint_of) {
  for (const NodeSkin& skin : tree.skins) {
    for (const int node : skin.joints) nodes[node].is_joint = true;
  }
  for (const Clip& clip : tree.clips) {
    for (const Channel& channel : clip.channels)
      nodes[channel.target].is_joint |= channel.property != Property::key_weights;
  }
  for (const int node : std::views::reverse(order)) {
    if (nodes[node].is_joint && nodes[node].parent >= 0) nodes[nodes[node].parent].is_joint = true;
  }
  Skeleton skeleton;
  joint_of.assign(nodes.size(), -1);
  for (const int index : order) {
    const Node& node = nodes[index];
    if (!node.is_joint) continue;
    joint_of[index] = static_cast<int>(skeleton.size());
    skeleton.push_back({node.name, node.parent < 0 ? -1 : joint_of[node.parent], node.local, index});
  }
  if (skeleton.size() > 65535) throw Error("{} joints are too many", skeleton.size());
  return skeleton;
}

void place_skinned(Part& part, const NodeSkin& skin, const Affine& space, const std::vector<Affine>& world,
                   const std::vector<int>& joint_of) {
  std::vector<Affine> matrices;
  for (int k = 0; k < skin.joints.size(); ++k) matrices.push_back(world[skin.joints[k]] * skin.joint_from_mesh[k]);
  if (std::ranges::all_of(matrices, [&](const Affine& matrix) { return nearly_equal(matrix, space, 1e-4F); })) {
    transform_part(part, space);
  } else {  // It was bound in another pose than the skeleton's.
    pose_part(part, part.influences, matrices);
  }
  for (Influences& influences : part.influences) {
    for (int k = 0; k < 4; ++k) {
      influences.joints[k] = influences.weights[k] > 0 ? joint_of[skin.joints[influences.joints[k]]] : 0;
    }
  }
}

void place_rigid(Part& part, int node, const std::vector<Node>& nodes, const std::vector<Affine>& world,
                 const std::vector<int>& joint_of) {
  transform_part(part, world[node]);
  while (node >= 0 && joint_of[node] < 0) node = nodes[node].parent;
  part.influences.assign(node < 0 ? 0 : part.mesh.positions.size(),
                         make_influences({{node < 0 ? 0 : joint_of[node], 1}}));
}

// Players need times that rise strictly from zero or later, unit rotations, and two keyframes for a spline.
void tidy(Channel& channel) {
  for (int key = 0; key < channel.times.size(); ++key) {
    const float earliest = key > 0 ? std::nextafter(channel.times[key - 1], infinity) : 0;
    channel.times[key] = std::max(channel.times[key], earliest);
  }
  if (channel.times.size() == 1) {
    channel.values = sample(channel, 0);
    channel.interpolation = Interpolation::linear;
  }
  if (channel.property != Property::rotation) return;
  const bool cubic = channel.interpolation == Interpolation::cubic;
  for (std::size_t first = cubic ? 4 : 0; first < channel.values.size(); first += cubic ? 12 : 4) {
    float* v = &channel.values[first];
    const Quat q = normalize(Quat{v[0], v[1], v[2], v[3]});
    std::ranges::copy(std::array{q.x, q.y, q.z, q.w}, v);
  }
}

// What a clip leaves alone stays as the nodes have it, so wherever that is not the rest pose it needs a channel.
Clip bind_clip(Clip clip, const Body& body, const std::vector<Node>& nodes, const std::vector<int>& joint_of) {
  std::vector<Channel> channels = std::exchange(clip.channels, {});
  for (const Joint& joint : body.skeleton) {
    const auto& [t, r, s] = nodes[joint.source].local;
    const auto hold = [&](Property property, std::vector<float> values) {
      channels.push_back({property, joint.source, Interpolation::linear, {0}, std::move(values)});
    };
    if (t != joint.rest.translation) hold(Property::translation, {t.x, t.y, t.z});
    if (!nearly_equal({to_matrix(r)}, {to_matrix(joint.rest.rotation)})) hold(Property::rotation, {r.x, r.y, r.z, r.w});
    if (distance(s, joint.rest.scale) > 1e-5F * length(s)) hold(Property::scale, {s.x, s.y, s.z});
  }
  std::set<std::pair<int, Property>> seen;
  for (Channel& channel : channels) {
    if (!seen.emplace(channel.target, channel.property).second) continue;
    if (channel.property == Property::key_weights) {
      const auto part = std::ranges::find(body.parts, channel.target, &Part::source);
      if (part == body.parts.end() || part->keys.empty()) continue;
      channel.target = static_cast<int>(part - body.parts.begin());
    } else {
      channel.target = joint_of[channel.target];
    }
    tidy(channel);
    clip.channels.push_back(std::move(channel));
  }
  return clip;
}

void check_finite(const Body& body) {
  const auto finite = [](const std::vector<Vec3>& vectors) { return std::ranges::all_of(vectors, is_finite); };
  for (const Part& part : body.parts) {
    bool good = finite(part.mesh.positions) && finite(part.mesh.normals);
    for (const Vec2 uv : part.mesh.uvs) good = good && std::isfinite(uv.x + uv.y);
    for (const ShapeKey& key : part.keys) good = good && finite(key.positions) && finite(key.normals);
    if (!good) throw Error("mesh '{}' has numbers that are not finite", part.name);
  }
  for (const Clip& clip : body.clips) {
    for (const Channel& channel : clip.channels) {
      if (!std::ranges::all_of(channel.values, [](float value) { return std::isfinite(value); })) {
        throw Error("clip '{}' has numbers that are not finite", clip.name);
      }
    }
  }
}

}  // namespace

Flattened flatten(NodeTree tree) {
  for (const Node& node : tree.nodes) {
    const Affine local = to_affine(node.local);
    if (!is_finite(local * Vec3{1, 1, 1})) throw Error("node '{}' has numbers that are not finite", node.name);
  }
  Flattened result;
  Body& body = result.body;
  const std::vector<int> order = parents_first(tree.nodes);
  const std::vector<Node> bound = bind_pose(tree, order, result.world_from_skin);
  const std::vector<Affine> world = world_from_nodes(bound);
  std::vector<int> joint_of;
  body.skeleton = make_skeleton(tree, bound, order, joint_of);

  for (auto& [part, node, skin] : tree.meshes) {
    if (part.mesh.triangles.empty()) continue;
    if (skin >= 0) {
      place_skinned(part, tree.skins[skin], result.world_from_skin[skin], world, joint_of);
    } else if (joint_of[node] >= 0 || is_invertible(to_affine(tree.nodes[node].local))) {
      place_rigid(part, node, bound, world, joint_of);
    } else {
      continue;
    }
    part.source = node;
    body.parts.push_back(std::move(part));
  }
  for (Clip& clip : tree.clips) {
    if (!clip.channels.empty()) body.clips.push_back(bind_clip(std::move(clip), body, tree.nodes, joint_of));
  }
  check_finite(body);
  return result;
}

std::vector<int> parents_first(const std::vector<Node>& nodes) {
  std::vector<int> order;
  std::vector<int> reached_from(nodes.size(), -1);
  for (int start = 0; start < nodes.size(); ++start) {
    const std::size_t first = order.size();
    int node = start;
    for (; node >= 0 && reached_from[node] < 0; node = nodes[node].parent) {
      reached_from[node] = start;
      order.push_back(node);
    }
    if (node >= 0 && reached_from[node] == start) throw Error("node '{}' is its own ancestor", nodes[node].name);
    std::reverse(order.begin() + first, order.end());
  }
  return order;
}

std::vector<Affine> world_from_nodes(const std::vector<Node>& nodes) {
  std::vector<Affine> world(nodes.size());
  for (const int index : parents_first(nodes)) {
    const Node& node = nodes[index];
    world[index] = (node.parent < 0 ? Affine{} : world[node.parent]) * to_affine(node.local);
  }
  return world;
}

bool nearly_equal(const Affine& a, const Affine& b, float tolerance) {
  const Mat3 &m = a.linear, &n = b.linear;
  return std::max({distance(m.x, n.x), distance(m.y, n.y), distance(m.z, n.z)}) <= tolerance * size_of(m) &&
         distance(a.translation, b.translation) <= tolerance * std::max(1.0F, length(a.translation));
}

bool is_invertible(const Affine& map) { return std::isnormal(determinant(map.linear)); }

}  // namespace sartor
