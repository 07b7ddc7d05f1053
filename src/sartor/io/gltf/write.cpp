// Writes a scene by editing the document that it was read from. Nodes, meshes, skins, materials and images keep their
// indices and new ones go after them, so whatever refers to them, in any extension, stays true. Each mesh goes back
// into the space that it came from, where its tangents and other attributes still hold.
#include "sartor/io/gltf/write.hpp"

#include <set>

#include "sartor/io/gltf/extras.hpp"
#include "sartor/io/gltf/write_material.hpp"
#include "sartor/io/gltf/write_mesh.hpp"

namespace sartor {
namespace gltf {
namespace {

// Where the scene's joints and parts are in the document.
struct Places {
  std::vector<int> joint_nodes, part_nodes;
  std::vector<int> part_skins;  // -1 for a part that its node alone moves.
};

Json& default_scene(Json& root) {
  if (find(root, {"scenes"}).empty()) {
    const std::vector<Node> nodes = read_nodes(root);
    root["scene"] = push(root, "scenes", Json::object());
    for (int node = 0; node < nodes.size(); ++node) {
      if (nodes[node].parent < 0) push(root["scenes"][0], "nodes", node);
    }
  }
  return root["scenes"][root.value("scene", 0)];
}

int add_node(Json& root, const std::string& name, int parent) {
  Json& scene = default_scene(root);
  const int node = push(root, "nodes", {{"name", name}});
  push(parent < 0 ? scene : root["nodes"][parent], parent < 0 ? "nodes" : "children", node);
  return node;
}

void write_transform(const Transform& transform, Json& node) {
  const auto& [t, rotation, s] = transform;
  const Quat r = normalize(rotation);
  for (const char* key : {"matrix", "translation", "rotation", "scale"}) node.erase(key);
  if (t != Vec3{}) node["translation"] = {t.x, t.y, t.z};
  if (Vec3{r.x, r.y, r.z} != Vec3{}) node["rotation"] = {r.x, r.y, r.z, r.w};
  if (s != Vec3{1, 1, 1}) node["scale"] = {s.x, s.y, s.z};
}

std::vector<int> write_joints(Output& output, const Skeleton& skeleton) {
  const std::size_t source_count = find(output.source.json, {"nodes"}).size();
  std::vector<int> nodes;
  for (const Joint& joint : skeleton) {
    const bool is_new = joint.source < 0 || joint.source >= source_count;
    nodes.push_back(is_new ? add_node(output.json, joint.name, joint.parent < 0 ? -1 : nodes[joint.parent])
                           : joint.source);
    write_transform(joint.rest, output.json["nodes"][nodes.back()]);
    write_key_offsets(joint, output.json["nodes"][nodes.back()]);
  }
  return nodes;
}

std::set<int> joints_in_use(const Part& part) {
  std::set<int> joints;
  for (const Influences& influences : part.influences) {
    for (int k = 0; k < 4 && influences.weights[k] > 0; ++k) joints.insert(influences.joints[k]);
  }
  return joints;
}

// Whether the node's own place in the tree moves the part as its influences do.
bool is_rigid(const Part& part, int node, const std::vector<Node>& nodes, const std::vector<int>& joint_nodes) {
  while (node >= 0 && std::ranges::count(joint_nodes, node) == 0) node = nodes[node].parent;
  return std::ranges::all_of(joints_in_use(part), [&](int joint) { return joint_nodes[joint] == node; });
}

// New parts share the skin with the most joints, so that engines see one skeleton.
int main_skin(Json& root, const Places& places) {
  if (find(root, {"skins"}).empty()) {
    return push(root, "skins", {{"joints", places.joint_nodes}});
  }
  const Json& skins = root["skins"];
  const auto fewer_joints = [](const Json& a, const Json& b) { return a.at("joints").size() < b.at("joints").size(); };
  return static_cast<int>(std::max_element(skins.begin(), skins.end(), fewer_joints) - skins.begin());
}

void place_parts(Output& output, const Body& body, Places& places) {
  Json& root = output.json;
  const std::vector<Node> nodes = read_nodes(root);
  for (const Part& part : body.parts) {
    const bool is_new =
        !output.source.primitives.contains(part.source) || std::ranges::count(places.part_nodes, part.source) > 0;
    const int node = is_new ? add_node(root, part.name, -1) : part.source;
    int skin = part.influences.empty() ? -1 : root["nodes"][node].value("skin", -1);
    if (skin < 0 && !part.influences.empty() && (is_new || !is_rigid(part, node, nodes, places.joint_nodes))) {
      skin = main_skin(root, places);
    }
    places.part_nodes.push_back(node);
    places.part_skins.push_back(skin);
  }
}

// Each joint's place in the skin, which gains those that the part needs and it lacks.
std::vector<int> find_slots(Json& skin, const Part& part, const Places& places) {
  std::vector<int> slots(places.joint_nodes.size());
  const std::size_t count = skin["joints"].size();
  for (const int joint : joints_in_use(part)) slots[joint] = push_once(skin, "joints", places.joint_nodes[joint]);
  if (skin["joints"].size() > count) skin.erase("skeleton");
  return slots;
}

Affine world_from_skin(const SourceDocument& source, int skin) {
  return skin < source.world_from_skin.size() ? source.world_from_skin[skin] : Affine{};
}

void write_meshes(Output& output, const Body& body, const Places& places, const std::vector<int>& materials) {
  Json& root = output.json;
  const std::vector<Affine> world = world_from_nodes(read_nodes(root));
  const std::size_t source_count = find(root, {"meshes"}).size();
  // A mesh keeps its data while any node that is not a part shows it; otherwise the first part to come takes its place.
  std::vector<bool> kept(source_count), replaced(source_count);
  std::vector<int> former(world.size(), -1);
  for (int index = 0; index < world.size(); ++index) {
    Json& node = root["nodes"][index];
    if (!node.contains("mesh")) continue;
    former[index] = index_into(root, "meshes", node["mesh"]);
    kept[former[index]] = kept[former[index]] || !output.source.primitives.contains(index);
    if (!output.source.primitives.contains(index)) continue;
    for (const char* key : {"mesh", "skin", "weights"}) node.erase(key);
  }

  for (int index = 0; index < body.parts.size(); ++index) {
    const int node = places.part_nodes[index], skin = places.part_skins[index];
    const Part& part = body.parts[index];
    if (part.mesh.triangles.empty() && part.hidden.triangles.empty()) continue;
    const Affine space = skin < 0 ? world[node] : world_from_skin(output.source, skin);
    std::optional<Part> moved;  // A garment's keys are too large to copy for nothing.
    if (is_invertible(space) && !nearly_equal(space, {}, 0)) transform_part(moved.emplace(part), inverse(space));
    const std::vector<int> slots = skin < 0 ? std::vector<int>{} : find_slots(root["skins"][skin], part, places);
    Json mesh = write_mesh(output, moved ? *moved : part, slots, materials);

    const bool in_place = former[node] >= 0 && !kept[former[node]] && !replaced[former[node]];
    if (in_place) replaced[former[node]] = true;
    const int place = in_place ? former[node] : push(root, "meshes", nullptr);
    root["meshes"][place] = std::move(mesh);
    root["nodes"][node]["mesh"] = place;
    if (skin >= 0) root["nodes"][node]["skin"] = skin;
  }
  for (int mesh = 0; mesh < source_count; ++mesh) {
    if (!replaced[mesh]) root["meshes"][mesh] = carry_mesh(output, root["meshes"][mesh]);
  }
}

// A skin's joints must all be in one tree.
void join_roots(Json& root, const Json& joints) {
  const std::vector<Node> nodes = read_nodes(root);
  std::set<int> tops;
  for (int node : joints) {
    while (nodes[node].parent >= 0) node = nodes[node].parent;
    tops.insert(node);
  }
  if (tops.size() < 2) return;
  const int parent = add_node(root, "skeleton", -1);
  root["nodes"][parent]["children"] = tops;
  for (Json& scene : root["scenes"]) {
    std::vector<int> listed = scene.value("nodes", std::vector<int>{});
    if (std::erase_if(listed, [&](int node) { return tops.contains(node); }) == 0) continue;
    scene["nodes"] = listed;
    push_once(scene, "nodes", parent);
  }
}

// The nodes are now in the bind pose, so each inverse bind matrix follows from where its joint is.
void write_skins(Output& output) {
  Json& root = output.json;
  const std::vector<Affine> world = world_from_nodes(read_nodes(root));
  for (int skin = 0; skin < find(root, {"skins"}).size(); ++skin) {
    std::vector<Vec4> columns;
    for (const int joint : root["skins"][skin]["joints"]) {
      const auto [m, translation] = inverse(world[joint]) * world_from_skin(output.source, skin);
      columns.insert(columns.end(), {extend(m.x), extend(m.y), extend(m.z), extend(translation, 1)});
    }
    root["skins"][skin]["inverseBindMatrices"] = output.add(columns, float32, 16, Use::other);
    join_roots(root, root["skins"][skin]["joints"]);
  }
}

void write_clip(Output& output, const Clip& clip, const Places& places) {
  Json json{{"name", clip.name}};
  for (const Json& source : find(output.source.json, {"animations"})) {
    if (find(source, {"name"}) == json["name"] && source.contains("extras")) json["extras"] = source.at("extras");
  }
  for (const Channel& channel : clip.channels) {
    if (channel.values.empty()) continue;
    const bool is_weights = channel.property == Property::key_weights;
    const int sampler =
        push(json, "samplers",
             {{"input", output.add_times(channel.times)},
              {"output", output.add(channel.values, float32, value_width(channel.property), Use::other)},
              {"interpolation", interpolation_names[static_cast<int>(channel.interpolation)]}});
    const Json target{{"node", (is_weights ? places.part_nodes : places.joint_nodes)[channel.target]},
                      {"path", property_names[static_cast<int>(channel.property)]}};
    push(json, "channels", {{"sampler", sampler}, {"target", target}});
  }
  if (json.contains("channels")) push(output.json, "animations", std::move(json));
}

// The one place outside meshes, skins and clips where a ratified extension refers to accessors.
void carry_instances(Output& output) {
  for (int node = 0; node < find(output.json, {"nodes"}).size(); ++node) {
    Json& json = output.json["nodes"][node];
    if (find(json, {"extensions", "EXT_mesh_gpu_instancing"}).is_null()) continue;
    for (Json& accessor : json["extensions"]["EXT_mesh_gpu_instancing"]["attributes"]) {
      accessor = output.carry(accessor, Use::other);
    }
  }
}

std::string write(const SourceDocument& source, const Body& body, std::span<const Material> materials) {
  Output output(source);
  Places places{.joint_nodes = write_joints(output, body.skeleton)};
  place_parts(output, body, places);
  write_meshes(output, body, places, write_materials(output, materials));
  write_skins(output);
  for (const Clip& clip : body.clips) write_clip(output, clip, places);
  carry_instances(output);
  return output.finish();
}

}  // namespace
}  // namespace gltf

std::string encode_glb(const Scene& scene) {
  const SourceDocument empty{gltf::Json::object()};
  const SourceDocument& source = scene.document ? *scene.document : empty;
  return blame(scene.origin, [&] {
    try {
      if (!gltf::faces_backwards(source.json)) return gltf::write(source, scene.body, scene.materials);
      Body turned = scene.body;
      gltf::turn_round(turned);
      return gltf::write(source, turned, scene.materials);
    } catch (const gltf::Json::exception& cause) {
      throw gltf::malformed(cause);
    }
  });
}

}  // namespace sartor
