#include "sartor/io/gltf/read.hpp"

#include <numeric>

#include "sartor/io/gltf/extras.hpp"
#include "sartor/io/gltf/material.hpp"

namespace sartor {
namespace gltf {
namespace {

enum Mode { triangle_list = 4, triangle_strip = 5, triangle_fan = 6 };

// Reads the accessors of one primitive, which all have an element for each vertex.
struct VertexReader {
  const SourceDocument& document;
  std::size_t count;

  Elements elements(const Json& accessor) const {
    Elements read = read_elements(document, accessor);
    if (read.count != count) throw Error("an attribute has {} values for {} vertices", read.count, count);
    return read;
  }

  // None for a null accessor.
  template <class Vector>
  std::vector<Vector> vectors(const Json& accessor) const {
    if (accessor.is_null()) return {};
    const std::vector<float> numbers = to_floats(elements(accessor), sizeof(Vector) / sizeof(float));
    std::vector<Vector> result(count);
    std::memcpy(static_cast<void*>(result.data()), numbers.data(), count * sizeof(Vector));
    return result;
  }

  std::vector<Vec4> colours(const Json& accessor) const {
    if (accessor.is_null() || elements(accessor).width == 4) return vectors<Vec4>(accessor);
    std::vector<Vec4> result;
    for (const Vec3 colour : vectors<Vec3>(accessor)) result.push_back(extend(colour, 1));
    return result;
  }

  std::vector<Influences> influences(const Json& attributes, std::size_t joint_count) const {
    std::vector<std::pair<std::vector<std::uint32_t>, std::vector<float>>> sets;
    for (int set = 0; attributes.contains(fmt::format("JOINTS_{}", set)); ++set) {
      sets.emplace_back(to_integers(elements(attributes.at(fmt::format("JOINTS_{}", set))), 4),
                        to_floats(elements(attributes.at(fmt::format("WEIGHTS_{}", set))), 4));
    }
    std::vector<Influences> result(count);
    std::vector<std::pair<int, float>> pairs;
    for (std::size_t vertex = 0; vertex < count; ++vertex) {
      pairs.clear();
      for (const auto& [joints, weights] : sets) {
        for (std::size_t k = 4 * vertex; k < 4 * vertex + 4; ++k) {
          if (weights[k] <= 0) continue;
          if (joints[k] >= joint_count) throw Error("a vertex follows joint {} of {}", joints[k], joint_count);
          pairs.emplace_back(joints[k], weights[k]);
        }
      }
      result[vertex] = make_influences(pairs);
    }
    return result;
  }
};

// All but the triangles. `joint_count` is zero for a mesh with no skin.
Part read_vertices(const SourceDocument& document, const Json& primitive, const UvMapping& mapping,
                   std::size_t joint_count) {
  const Json& attributes = primitive.at("attributes");
  const VertexReader reader{document, read_elements(document, attributes.at("POSITION")).count};
  Part part;
  Mesh& mesh = part.mesh;
  mesh.positions = reader.vectors<Vec3>(attributes.at("POSITION"));
  mesh.normals = reader.vectors<Vec3>(find(attributes, {"NORMAL"}));
  mesh.uvs = reader.vectors<Vec2>(find(attributes, {fmt::format("TEXCOORD_{}", mapping.set).c_str()}));
  for (Vec2& uv : mesh.uvs) uv = mapping(uv);
  mesh.colours = reader.colours(find(attributes, {"COLOR_0"}));
  if (joint_count > 0) part.influences = reader.influences(attributes, joint_count);
  if (attributes.contains(perch_attribute)) {
    part.binding.emplace();
    for (const auto [vertex, gap] : reader.vectors<Vec2>(attributes.at(perch_attribute)))
      part.binding->perches.push_back({static_cast<int>(std::clamp(vertex, -1.0F, 2e9F)), gap});
  }
  for (const Json& target : find(primitive, {"targets"})) {
    ShapeKey& key = part.keys.emplace_back();
    key.positions = reader.vectors<Vec3>(find(target, {"POSITION"}));
    key.positions.resize(reader.count);
    if (!mesh.normals.empty()) key.normals = reader.vectors<Vec3>(find(target, {"NORMAL"}));
  }
  return part;
}

void read_triangles(const SourceDocument& document, const Json& primitive, const SourcePrimitive& run, Part& part) {
  Mesh& mesh = part.mesh;
  std::vector<std::uint32_t> corners;
  if (primitive.contains("indices")) {
    corners = to_integers(read_elements(document, primitive.at("indices")), 1);
  } else {
    corners.resize(run.vertex_count);
    std::iota(corners.begin(), corners.end(), 0);
  }
  const auto vertex = [&](std::size_t corner) {
    if (corners[corner] >= run.vertex_count)
      throw Error("a face uses vertex {} of {}", corners[corner], run.vertex_count);
    return run.first_vertex + static_cast<int>(corners[corner]);
  };
  const int mode = primitive.value("mode", int{triangle_list});
  if (mode == triangle_list && corners.size() % 3 != 0) throw Error("{} corners do not make triangles", corners.size());
  for (std::size_t k = 0; k + 2 < corners.size(); k += mode == triangle_list ? 3 : 1) {
    Triangle t{vertex(mode == triangle_fan ? 0 : k), vertex(k + 1), vertex(k + 2)};
    if (mode == triangle_strip && k % 2 == 1) std::swap(t[1], t[2]);
    if (t[0] != t[1] && t[1] != t[2] && t[2] != t[0]) mesh.triangles.push_back(t);
  }
  const Json& material = find(primitive, {"material"});
  mesh.materials.resize(mesh.triangles.size(), material.is_null() ? -1 : material.get<int>());

  corners = read_hidden_corners(primitive);
  for (std::size_t k = 0; k + 2 < corners.size(); k += 3)
    part.hidden.triangles.push_back({vertex(k), vertex(k + 1), vertex(k + 2)});
  part.hidden.materials.resize(part.hidden.triangles.size(), material.is_null() ? -1 : material.get<int>());
}

void name_keys(const Json& node, const Json& mesh, std::vector<ShapeKey>& keys) {
  const Json* names = &find(mesh, {"extras", "targetNames"});
  if (!names->is_array()) names = &find(mesh.at("primitives").at(0), {"extras", "targetNames"});  // As VRM 0.x has it.
  const Json& weights = find(node.contains("weights") ? node : mesh, {"weights"});
  for (int key = 0; key < keys.size(); ++key) {
    keys[key].name =
        text_or(names->is_array() && key < names->size() ? names->at(key) : Json(), fmt::format("key{}", key));
    if (key < weights.size()) keys[key].weight = number_or(weights.at(key), 0);
  }
}

// Points and lines are passed over.
Part read_part(const SourceDocument& document, const Json& node, std::size_t joint_count,
               std::vector<SourcePrimitive>& runs) {
  const Json& mesh = element(document.json, "meshes", node.at("mesh"));
  Part part{.name = text_or(find(node, {"name"}), text_or(find(mesh, {"name"}), "mesh" + node.at("mesh").dump()))};
  std::map<Json, SourcePrimitive> known;
  for (int index = 0; index < mesh.at("primitives").size(); ++index) {
    const Json& primitive = mesh.at("primitives").at(index);
    const int mode = primitive.value("mode", int{triangle_list});
    if (mode < triangle_list || mode > triangle_fan || !primitive.at("attributes").contains("POSITION")) continue;
    const Json& material = find(primitive, {"material"});
    const Json& texture = material.is_null() ? material : main_reference(element(document.json, "materials", material));
    const UvMapping mapping = uv_mapping(texture);

    const auto [entry, is_new] = known.try_emplace(Json::array(
        {primitive.at("attributes"), find(primitive, {"targets"}), mapping.set, find(texture, {"extensions"})}));
    SourcePrimitive& run = entry->second;
    run.index = index;
    if (is_new) {
      Part more = read_vertices(document, primitive, mapping, joint_count);
      run.vertex_count = static_cast<int>(more.mesh.positions.size());
      read_triangles(document, primitive, run, more);
      run.first_vertex = static_cast<int>(part.mesh.positions.size());
      append_part(part, std::move(more));
    } else {
      read_triangles(document, primitive, run, part);
    }
    runs.push_back(run);
  }
  name_keys(node, mesh, part.keys);
  read_binding(mesh, part);
  return part;
}

// Those of the default scene; all of them if the file names no scene.
std::vector<int> shown_mesh_nodes(const Json& root, const std::vector<Node>& nodes) {
  const bool has_scene = !find(root, {"scenes"}).empty();
  std::vector<bool> shown(nodes.size(), !has_scene);
  if (has_scene) {
    const Json& scene = root.at("scenes").at(index_into(root, "scenes", root.value("scene", 0)));
    for (const Json& node : find(scene, {"nodes"})) shown[index_into(root, "nodes", node)] = true;
  }
  for (const int node : parents_first(nodes)) {
    if (nodes[node].parent >= 0 && shown[nodes[node].parent]) shown[node] = true;
  }
  std::vector<int> result;
  for (int node = 0; node < nodes.size(); ++node) {
    if (shown[node] && root.at("nodes").at(node).contains("mesh")) result.push_back(node);
  }
  return result;
}

// Nodes may repeat a mesh and keys may repeat an accessor, so a small file can ask for any amount of memory.
void check_size(const Json& root, const std::vector<int>& mesh_nodes) {
  double vectors = 0;
  for (const int node : mesh_nodes) {
    std::map<Json, double> runs;
    const Json& mesh = element(root, "meshes", root.at("nodes").at(node).at("mesh"));
    for (const Json& primitive : mesh.at("primitives")) {
      const Json& positions = find(primitive, {"attributes", "POSITION"});
      if (positions.is_null()) continue;
      const Json& targets = find(primitive, {"targets"});
      runs[Json::array({primitive.at("attributes"), targets})] =
          element(root, "accessors", positions).at("count").get<double>() * (4 + targets.size());
    }
    for (const auto& run : runs) vectors += run.second;
  }
  if (vectors > 4e8) throw Error("its meshes claim {:.0f} GB of vertices", vectors * sizeof(Vec3) / 1e9);
}

NodeSkin read_skin(const SourceDocument& document, const Json& json) {
  NodeSkin skin;
  for (const Json& joint : json.at("joints")) skin.joints.push_back(index_into(document.json, "nodes", joint));
  if (skin.joints.empty()) throw Error("a skin has no joints");
  skin.joint_from_mesh.resize(skin.joints.size());
  if (!json.contains("inverseBindMatrices")) return skin;
  const std::vector<float> numbers = to_floats(read_elements(document, json.at("inverseBindMatrices")), 16);
  if (numbers.size() < 16 * skin.joints.size()) throw Error("a skin has fewer inverse bind matrices than joints");
  for (int k = 0; k < skin.joints.size(); ++k) skin.joint_from_mesh[k] = from_columns(&numbers[16 * k]);
  return skin;
}

Channel read_channel(const SourceDocument& document, const Json& sampler, Property property, int node,
                     std::size_t key_count) {
  const auto kind = std::ranges::find(interpolation_names, text_or(find(sampler, {"interpolation"}), "LINEAR"));
  if (kind == interpolation_names.end()) throw Error("{} is not an interpolation", sampler.at("interpolation").dump());
  const bool is_weights = property == Property::key_weights;
  const int width = value_width(property);
  Channel channel{property, node, static_cast<Interpolation>(kind - interpolation_names.begin()),
                  to_floats(read_elements(document, sampler.at("input")), 1),
                  to_floats(read_elements(document, sampler.at("output")), width)};
  const std::size_t each = (is_weights ? key_count : width) * (channel.interpolation == Interpolation::cubic ? 3 : 1);
  if (channel.times.empty() || channel.values.size() != channel.times.size() * each) {
    throw Error("a channel has {} numbers for {} keyframes", channel.values.size(), channel.times.size());
  }
  if (!std::ranges::is_sorted(channel.times)) throw Error("a channel's times run backwards");
  return channel;
}

Clip read_clip(const SourceDocument& document, const Json& json, const NodeTree& tree) {
  Clip clip{text_or(find(json, {"name"}), fmt::format("clip{}", tree.clips.size())), {}};
  for (const Json& channel : json.at("channels")) {
    const auto path = std::ranges::find(property_names, text_or(find(channel, {"target", "path"})));
    if (path == property_names.end() || find(channel, {"target", "node"}).is_null()) continue;  // An extension's.
    const auto property = static_cast<Property>(path - property_names.begin());
    const int node = index_into(document.json, "nodes", find(channel, {"target", "node"}));
    const auto mesh = std::ranges::find(tree.meshes, node, &NodeMesh::node);
    const std::size_t key_count = mesh == tree.meshes.end() ? 0 : mesh->part.keys.size();
    if (property == Property::key_weights && key_count == 0) continue;
    const Json& sampler = element(json, "samplers", channel.at("sampler"));
    clip.channels.push_back(read_channel(document, sampler, property, node, key_count));
  }
  return clip;
}

// Nodes by VRM 1.0's bone names. Version 0.x names the thumb's three bones one step further out.
std::map<std::string, int> read_stated_bones(const Json& root) {
  std::map<std::string, int> bones;
  const auto state = [&](const std::string& name, const Json& bone) {
    if (bone.value("node", -1) >= 0) bones[name] = index_into(root, "nodes", bone.at("node"));
  };
  for (const Json& bone : find(root, {"extensions", "VRM", "humanoid", "humanBones"})) {
    const std::string name = bone.at("bone"), thumb = name.starts_with("left") ? "leftThumb" : "rightThumb";
    state(name == thumb + "Proximal"       ? thumb + "Metacarpal"
          : name == thumb + "Intermediate" ? thumb + "Proximal"
                                           : name,
          bone);
  }
  for (const char* extension : {"VRMC_vrm", "VRMC_vrm_animation"}) {
    const Json& stated = find(root, {"extensions", extension, "humanoid", "humanBones"});
    for (const auto& item : stated.items()) state(item.key(), item.value());
  }
  return bones;
}

NodeTree read_tree(SourceDocument& document) {
  const Json& root = document.json;
  NodeTree tree{.nodes = read_nodes(root)};
  for (const Json& skin : find(root, {"skins"})) tree.skins.push_back(read_skin(document, skin));
  const std::vector<int> mesh_nodes = shown_mesh_nodes(root, tree.nodes);
  check_size(root, mesh_nodes);
  for (const int node : mesh_nodes) {
    const Json& json = root.at("nodes").at(node);
    const int skin = json.contains("skin") ? index_into(root, "skins", json.at("skin")) : -1;
    const std::size_t joint_count = skin < 0 ? 0 : tree.skins[skin].joints.size();
    tree.meshes.push_back({read_part(document, json, joint_count, document.primitives[node]), node, skin});
  }
  for (const Json& clip : find(root, {"animations"})) tree.clips.push_back(read_clip(document, clip, tree));
  // A motion's file may have no skin to say which nodes are joints, and its toes and fingertips may not move.
  for (Node& node : tree.nodes) node.is_joint = tree.meshes.empty() && tree.skins.empty() && !tree.clips.empty();
  return tree;
}

Body read_body(SourceDocument& document) {
  NodeTree tree = read_tree(document);
  const std::map<std::string, int> stated = read_stated_bones(document.json);
  for (const auto& bone : stated) tree.nodes[bone.second].is_joint = true;

  Flattened flat = flatten(std::move(tree));
  Body& body = flat.body;
  if (body.parts.empty() && body.skeleton.empty()) throw Error("it has no triangles and no skeleton");
  document.world_from_skin = std::move(flat.world_from_skin);
  std::erase_if(document.primitives,
                [&](const auto& entry) { return std::ranges::count(body.parts, entry.first, &Part::source) == 0; });
  for (const auto& [name, node] : stated) {
    body.stated_bones[name] = std::ranges::find(body.skeleton, node, &Joint::source) - body.skeleton.begin();
  }
  for (Joint& joint : body.skeleton) joint.key_offsets = read_key_offsets(document.json.at("nodes").at(joint.source));
  if (faces_backwards(document.json)) turn_round(body);
  return std::move(body);
}

// The vertices of points and lines, which is how Blender saves those that have no face.
std::vector<Vec3> read_loose_points(const SourceDocument& document) {
  const Json& root = document.json;
  const std::vector<Node> nodes = read_nodes(root);
  const std::vector<Affine> world = world_from_nodes(nodes);
  std::vector<Vec3> points;
  for (const int index : shown_mesh_nodes(root, nodes)) {
    const Json& node = root.at("nodes").at(index);
    const Affine space = node.contains("skin") ? document.world_from_skin[node.at("skin").get<int>()] : world[index];
    for (const Json& primitive : element(root, "meshes", node.at("mesh")).at("primitives")) {
      const Json& positions = find(primitive, {"attributes", "POSITION"});
      if (primitive.value("mode", int{triangle_list}) >= triangle_list || positions.is_null()) continue;
      const VertexReader reader{document, read_elements(document, positions).count};
      for (const Vec3 point : reader.vectors<Vec3>(positions)) points.push_back(space * point);
    }
  }
  return points;
}

}  // namespace
}  // namespace gltf

Scene read_gltf(std::string_view bytes, const std::filesystem::path& path, const Progress& progress) {
  try {
    const auto document = std::make_shared<SourceDocument>(gltf::open_document(bytes, path));
    gltf::read_images(*document, path, progress);
    Scene scene{path.string()};
    scene.body = gltf::read_body(*document);
    scene.loose_points = gltf::read_loose_points(*document);
    scene.materials = gltf::read_materials(document);
    scene.document = document;
    return scene;
  } catch (const gltf::Json::exception& cause) {
    throw gltf::malformed(cause);
  }
}

}  // namespace sartor
