#include "sartor/io/assimp.hpp"

#include <assimp/Importer.hpp>
#include <assimp/MemoryIOWrapper.h>
#include <assimp/config.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>

#include "sartor/core/error.hpp"
#include "sartor/io/assimp_material.hpp"
#include "sartor/io/file.hpp"
#include "sartor/io/node_tree.hpp"
#include "sartor/io/obj.hpp"
#include "sartor/io/ply.hpp"

namespace sartor {
namespace {

// All that assimp may open: files that we have read and checked, by name.
class Files : public Assimp::IOSystem {
 public:
  explicit Files(std::map<std::string, std::string> files) : files_(std::move(files)) {}

  bool Exists(const char* name) const override { return files_.contains(name); }
  char getOsSeparator() const override { return '/'; }
  void Close(Assimp::IOStream* stream) override { delete stream; }
  Assimp::IOStream* Open(const char* name, const char* /*mode*/) override {
    if (!Exists(name)) return nullptr;
    const std::string& bytes = files_.at(name);
    return new Assimp::MemoryIOStream(reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size());
  }

 private:
  std::map<std::string, std::string> files_;
};

Vec3 to_vec3(const aiVector3D& v) { return {v.x, v.y, v.z}; }

// Joining vertices drops these.
std::vector<Vec3> unused_vertices(const aiScene& scene) {
  std::vector<Vec3> points;
  for (const aiMesh* mesh : std::span(scene.mMeshes, scene.mNumMeshes)) {
    std::vector<bool> used(mesh->mNumVertices);
    for (const aiFace& face : std::span(mesh->mFaces, mesh->mNumFaces)) {
      for (const unsigned vertex : std::span(face.mIndices, face.mNumIndices)) used.at(vertex) = true;
    }
    for (unsigned vertex = 0; vertex < mesh->mNumVertices; ++vertex) {
      if (!used[vertex]) points.push_back(to_vec3(mesh->mVertices[vertex]));
    }
  }
  return points;
}

const aiScene& import(Assimp::Importer& importer, std::string_view bytes, const std::filesystem::path& path,
                      const Progress& progress, std::vector<Vec3>& loose_points) {
  const std::string extension = extension_of(path), name = "model" + extension;
  std::map<std::string, std::string> files;
  if (extension == ".obj") {
    PlainObj plain = make_plain_obj(bytes, path, progress);
    files[name] = std::move(plain.geometry);
    files[PlainObj::materials_name] = std::move(plain.materials);
    loose_points = std::move(plain.loose_points);
  } else {
    files[name] = extension == ".ply" ? make_plain_ply(bytes) : std::string(bytes);
  }
  importer.SetIOHandler(new Files(std::move(files)));  // The importer owns it.
  importer.SetPropertyBool(AI_CONFIG_IMPORT_FBX_PRESERVE_PIVOTS, false);
  importer.SetPropertyBool(AI_CONFIG_IMPORT_NO_SKELETON_MESHES, true);
  const aiScene* scene = importer.ReadFile(name, aiProcess_Triangulate);
  if (scene != nullptr && extension == ".ply") loose_points = unused_vertices(*scene);
  if (scene != nullptr) scene = importer.ApplyPostProcessing(aiProcess_JoinIdenticalVertices);
  if (scene == nullptr || scene->mRootNode == nullptr) {
    const std::string_view cause = importer.GetErrorString();
    throw Error("it is damaged, truncated or not really {} ({})", extension, cause.substr(0, cause.find('\n')));
  }
  return *scene;
}

Affine to_map(const aiMatrix4x4& m) {
  return {{{m.a1, m.b1, m.c1}, {m.a2, m.b2, m.c2}, {m.a3, m.b3, m.c3}}, {m.a4, m.b4, m.c4}};
}

// FBX states which of its axes point right, up and to the front, and its unit in centimetres.
Transform stated_space(const aiScene& scene) {
  if (scene.mMetaData == nullptr) return {};
  const auto axis = [&](const std::string& name, int index) {
    int sign = 1;
    scene.mMetaData->Get(name, index);
    scene.mMetaData->Get(name + "Sign", sign);
    Vec3 direction;
    direction[index] = sign < 0 ? -1 : 1;
    return direction;
  };
  float unit = 1;
  if (double precise = 1; scene.mMetaData->Get("UnitScaleFactor", precise)) unit = static_cast<float>(precise);
  scene.mMetaData->Get("UnitScaleFactor", unit);
  const Mat3 axes = transpose({axis("CoordAxis", 0), axis("UpAxis", 1), axis("FrontAxis", 2)});
  const Affine space{axes * (unit / 100), {}};
  if (!is_invertible(space)) throw Error("its units or axes make no sense");
  return to_transform(space);
}

float linear_from_srgb(float value) {
  return value <= 0.04045F ? value / 12.92F : std::pow((value + 0.055F) / 1.055F, 2.4F);
}

// assimp joins the names of a blend shape's channel and its geometry, which are often the same.
std::string key_name(const std::string& joined) {
  const std::string first = joined.substr(0, joined.size() / 2);
  return joined == first + "." + first ? first : joined;
}

Part read_piece(const aiMesh& source) {
  Part part;
  Mesh& mesh = part.mesh;
  for (unsigned vertex = 0; vertex < source.mNumVertices; ++vertex) {
    mesh.positions.push_back(to_vec3(source.mVertices[vertex]));
    if (source.HasNormals()) mesh.normals.push_back(normalize(to_vec3(source.mNormals[vertex])));
    if (const aiVector3D* uvs = source.mTextureCoords[0]) mesh.uvs.push_back({uvs[vertex].x, 1 - uvs[vertex].y});
    if (source.HasVertexColors(0)) {
      const aiColor4D& c = source.mColors[0][vertex];
      mesh.colours.push_back({linear_from_srgb(c.r), linear_from_srgb(c.g), linear_from_srgb(c.b), c.a});
    }
  }
  for (const aiFace& face : std::span(source.mFaces, source.mNumFaces)) {
    if (face.mNumIndices != 3) continue;
    std::copy_n(face.mIndices, 3, mesh.triangles.emplace_back().begin());
  }
  mesh.materials.assign(mesh.triangles.size(), static_cast<int>(source.mMaterialIndex));

  for (const aiAnimMesh* shape : std::span(source.mAnimMeshes, source.mNumAnimMeshes)) {
    if (!shape->HasPositions() || shape->mNumVertices != source.mNumVertices) throw Error("a blend shape is damaged");
    ShapeKey& key = part.keys.emplace_back(ShapeKey{.name = key_name(shape->mName.C_Str())});
    for (unsigned vertex = 0; vertex < source.mNumVertices; ++vertex) {
      key.positions.push_back(to_vec3(shape->mVertices[vertex]) - mesh.positions[vertex]);
      if (source.HasNormals() && shape->HasNormals()) {
        key.normals.push_back(normalize(to_vec3(shape->mNormals[vertex])) - mesh.normals[vertex]);
      }
    }
  }
  return part;
}

int find_node(const NodeTree& tree, std::string_view name) {
  const auto node = std::ranges::find(tree.nodes, name, &Node::name);
  return node == tree.nodes.end() ? -1 : static_cast<int>(node - tree.nodes.begin());
}

// Adds the mesh's bones to `skin`.
std::vector<Influences> read_influences(const aiMesh& mesh, const NodeTree& tree, NodeSkin& skin) {
  std::vector<std::vector<std::pair<int, float>>> weights(mesh.HasBones() ? mesh.mNumVertices : 0);
  for (const aiBone* bone : std::span(mesh.mBones, mesh.mNumBones)) {
    const int node = find_node(tree, bone->mName.C_Str());
    if (node < 0) throw Error("bone '{}' is not in the scene", bone->mName.C_Str());
    const int joint = static_cast<int>(std::ranges::find(skin.joints, node) - skin.joints.begin());
    if (joint == skin.joints.size()) {
      skin.joints.push_back(node);
      skin.joint_from_mesh.push_back(to_map(bone->mOffsetMatrix));
    }
    for (const aiVertexWeight& weight : std::span(bone->mWeights, bone->mNumWeights)) {
      if (weight.mVertexId < weights.size()) weights[weight.mVertexId].emplace_back(joint, weight.mWeight);
    }
  }
  std::vector<Influences> influences(weights.size());
  std::ranges::transform(weights, influences.begin(), make_influences);
  return influences;
}

// assimp splits a node's mesh by material; the pieces go back together.
void read_mesh(const aiScene& scene, const aiNode& node, int index, NodeTree& tree) {
  Part part{.name = tree.nodes[index].name};
  NodeSkin skin;
  for (const unsigned mesh : std::span(node.mMeshes, node.mNumMeshes)) {
    Part piece = read_piece(*scene.mMeshes[mesh]);
    if (piece.mesh.triangles.empty()) continue;
    piece.influences = read_influences(*scene.mMeshes[mesh], tree, skin);
    append_part(part, std::move(piece));
  }
  tree.meshes.push_back({std::move(part), index, skin.joints.empty() ? -1 : static_cast<int>(tree.skins.size())});
  if (!skin.joints.empty()) tree.skins.push_back(std::move(skin));
}

Clip read_clip(const aiAnimation& source, const NodeTree& tree) {
  Clip clip{source.mName.length > 0 ? source.mName.C_Str() : fmt::format("clip{}", tree.clips.size()), {}};
  const double tick = source.mTicksPerSecond > 0 ? 1 / source.mTicksPerSecond : 1 / 25.0;
  const auto add = [&](Property property, int node, const auto& keys, const auto& values_of) {
    if (node < 0 || keys.empty()) return;
    Channel& channel = clip.channels.emplace_back(Channel{property, node});
    for (const auto& key : keys) {
      channel.times.push_back(static_cast<float>(key.mTime * tick));
      for (const float value : values_of(key)) channel.values.push_back(value);
    }
  };
  const auto xyz = [](const aiVectorKey& key) { return std::array{key.mValue.x, key.mValue.y, key.mValue.z}; };
  const auto xyzw = [](const aiQuatKey& k) { return std::array{k.mValue.x, k.mValue.y, k.mValue.z, k.mValue.w}; };
  for (const aiNodeAnim* moves : std::span(source.mChannels, source.mNumChannels)) {
    const int node = find_node(tree, moves->mNodeName.C_Str());
    add(Property::translation, node, std::span(moves->mPositionKeys, moves->mNumPositionKeys), xyz);
    add(Property::rotation, node, std::span(moves->mRotationKeys, moves->mNumRotationKeys), xyzw);
    add(Property::scale, node, std::span(moves->mScalingKeys, moves->mNumScalingKeys), xyz);
  }
  for (const aiMeshMorphAnim* morphs : std::span(source.mMorphMeshChannels, source.mNumMorphMeshChannels)) {
    const std::string_view name = morphs->mName.C_Str();  // "node*geometry"
    const auto mesh = std::ranges::find(tree.meshes, find_node(tree, name.substr(0, name.rfind('*'))), &NodeMesh::node);
    if (mesh == tree.meshes.end()) continue;
    std::vector<float> weights(mesh->part.keys.size());  // A keyframe lists only the weights that it sets.
    add(Property::key_weights, mesh->node, std::span(morphs->mKeys, morphs->mNumKeys), [&](const aiMeshMorphKey& key) {
      for (unsigned k = 0; k < key.mNumValuesAndWeights; ++k) {
        if (key.mValues[k] < weights.size()) weights[key.mValues[k]] = static_cast<float>(key.mWeights[k]);
      }
      return weights;
    });
  }

  float start = infinity;
  for (const Channel& channel : clip.channels) start = std::min(start, channel.times.front());
  for (Channel& channel : clip.channels) {
    for (float& time : channel.times) time -= start;
  }
  return clip;
}

NodeTree read_tree(const aiScene& scene, const std::string& file_name) {
  NodeTree tree;
  std::vector<std::pair<const aiNode*, int>> pending{{scene.mRootNode, -1}};
  std::vector<const aiNode*> sources;
  while (!pending.empty()) {
    const auto [node, parent] = pending.back();
    pending.pop_back();
    for (unsigned k = node->mNumChildren; k > 0; --k) pending.emplace_back(node->mChildren[k - 1], sources.size());
    sources.push_back(node);
    const std::string name = node->mName.C_Str();
    const bool unnamed = name.empty() || name == "defaultobject" || name == "default";
    tree.nodes.push_back({unnamed ? file_name : name, parent, to_transform(to_map(node->mTransformation))});
  }
  for (int node = 0; node < sources.size(); ++node) {
    if (sources[node]->mNumMeshes > 0) read_mesh(scene, *sources[node], node, tree);
  }
  for (const aiAnimation* clip : std::span(scene.mAnimations, scene.mNumAnimations)) {
    tree.clips.push_back(read_clip(*clip, tree));
  }
  // Bones that move no vertex, such as fingertips, are plain nodes to assimp.
  const bool rigged = !tree.skins.empty() || !tree.clips.empty() || tree.meshes.empty();
  for (int node = 1; node < sources.size(); ++node)
    tree.nodes[node].is_joint = rigged && sources[node]->mNumMeshes == 0;
  return tree;
}

// Units arrive as scales on the top joints. Moving those into the translations below leaves a rig in metres.
void remove_rest_scales(Body& body) {
  std::vector<float> sizes;
  for (const Affine& world : world_from_joints(body.skeleton, rest_pose(body.skeleton))) {
    sizes.push_back(std::cbrt(std::abs(determinant(world.linear))));
  }
  const auto factor = [&](int joint, Property property) {
    const int parent = body.skeleton[joint].parent;
    return (parent < 0 ? 1 : sizes[parent]) / (property == Property::scale ? sizes[joint] : 1);
  };
  for (int joint = 0; joint < body.skeleton.size(); ++joint) {
    body.skeleton[joint].rest.translation *= factor(joint, Property::translation);
    body.skeleton[joint].rest.scale *= factor(joint, Property::scale);
  }
  for (Clip& clip : body.clips) {
    for (Channel& channel : clip.channels) {
      if (channel.property != Property::translation && channel.property != Property::scale) continue;
      for (float& value : channel.values) value *= factor(channel.target, channel.property);
    }
  }
}

}  // namespace

Scene read_with_assimp(std::string_view bytes, const std::filesystem::path& path, const Progress& progress) {
  Assimp::Importer importer;
  Scene scene;
  const aiScene& source = import(importer, bytes, path, progress, scene.loose_points);
  scene.has_units = extension_of(path) == ".fbx";
  NodeTree tree = read_tree(source, path.stem().string());
  // Replaced, not multiplied: some versions of assimp have put their own correction there.
  if (scene.has_units) tree.nodes[0].local = stated_space(source);

  Body& body = scene.body = flatten(std::move(tree)).body;
  if (body.parts.empty() && (!scene.has_units || body.skeleton.empty())) throw Error("it has no faces");
  remove_rest_scales(body);
  for (Joint& joint : body.skeleton) joint.source = -1;
  for (Part& part : body.parts) part.source = -1;
  read_assimp_materials(source, path, progress, scene);
  return scene;
}

}  // namespace sartor
