#include "sartor/io/gltf/write_mesh.hpp"

#include <set>

#include "sartor/io/gltf/extras.hpp"
#include "sartor/io/gltf/material.hpp"

namespace sartor::gltf {
namespace {

// The values for one run of vertices.
template <class Value>
std::span<const Value> slice(const std::vector<Value>& values, const SourcePrimitive& run) {
  return std::span(values).subspan(run.first_vertex, run.vertex_count);
}

int write_normals(Output& output, std::span<const Vec3> normals) {
  std::vector<Vec3> units;
  units.reserve(normals.size());
  for (const Vec3 normal : normals) units.push_back(length(normal) > 1e-12F ? normalize(normal) : Vec3{0, 1, 0});
  return output.add(units, float32, 3, Use::vertices);
}

void write_influences(Output& output, std::span<const Influences> influences, std::span<const int> slots,
                      Json& attributes) {
  std::vector<std::array<std::uint16_t, 4>> joints(influences.size());
  std::vector<std::array<float, 4>> weights(influences.size());
  for (int vertex = 0; vertex < influences.size(); ++vertex) {
    std::array<float, 4>& w = weights[vertex] = influences[vertex].weights;
    w[0] = 1 - (w[1] + w[2] + w[3]);  // The sum must be one to the last bit or two.
    for (int k = 0; k < 4; ++k) joints[vertex][k] = w[k] > 0 ? slots[influences[vertex].joints[k]] : 0;
  }
  attributes["JOINTS_0"] = output.add(joints, uint16, 4, Use::vertices);
  attributes["WEIGHTS_0"] = output.add(weights, float32, 4, Use::vertices);
}

// A primitive with what shapes, poses and shades a run of vertices.
Json write_vertices(Output& output, const Part& part, const SourcePrimitive& run, std::span<const int> slots) {
  Json primitive;
  Json& attributes = primitive["attributes"];
  const bool has_normals = !part.mesh.normals.empty();
  attributes["POSITION"] = output.add_vectors(slice(part.mesh.positions, run));
  if (has_normals) attributes["NORMAL"] = write_normals(output, slice(part.mesh.normals, run));
  if (!slots.empty()) write_influences(output, slice(part.influences, run), slots, attributes);
  if (part.binding) {
    std::vector<Vec2> perches;
    for (const auto [vertex, gap] : slice(part.binding->perches, run))
      perches.push_back({static_cast<float>(vertex), gap});
    attributes[perch_attribute] = output.add(perches, float32, 2, Use::vertices);
  }
  for (const ShapeKey& key : part.keys) {
    Json target{{"POSITION", output.add_offsets(slice(key.positions, run))}};
    if (has_normals && !key.normals.empty()) target["NORMAL"] = output.add_offsets(slice(key.normals, run));
    push(primitive, "targets", std::move(target));
  }
  return primitive;
}

// The document's material for each of a part's triangles, and then for each of its hidden ones.
std::vector<int> face_materials(const Part& part, std::span<const int> materials) {
  std::vector<int> own = part.mesh.materials;
  own.resize(part.mesh.triangles.size(), -1);
  own.insert(own.end(), part.hidden.materials.begin(), part.hidden.materials.end());
  for (int& material : own) material = material < 0 ? -1 : materials[material];
  return own;
}

// The corners of a run's triangles of one material.
struct Corners {
  std::vector<std::uint32_t> shown, hidden;
};

// A primitive cannot be empty, so where all its faces are hidden, one stays.
Corners find_corners(const Part& part, const SourcePrimitive& run, std::span<const int> materials, int material) {
  Corners corners;
  const std::size_t shown = part.mesh.triangles.size();
  for (std::size_t face = 0; face < materials.size(); ++face) {
    const Triangle& t = face < shown ? part.mesh.triangles[face] : part.hidden.triangles[face - shown];
    if (materials[face] != material || t[0] < run.first_vertex || t[0] >= run.first_vertex + run.vertex_count) continue;
    auto& list = face < shown || corners.shown.empty() ? corners.shown : corners.hidden;
    for (const int vertex : t) list.push_back(vertex - run.first_vertex);
  }
  return corners;
}

void write_faces(Output& output, const Corners& corners, const SourcePrimitive& run, int material, Json& primitive) {
  const std::vector<std::uint32_t>& shown = corners.shown;
  primitive["indices"] = run.vertex_count > 65535 ? output.add(shown, uint32, 1, Use::indices)
                                                  : output.add(std::vector<std::uint16_t>(shown.begin(), shown.end()),
                                                               uint16, 1, Use::indices);
  if (material >= 0) primitive["material"] = material;
  write_hidden_corners(corners.hidden, primitive);
}

// Adds those of the source's attributes that we have not written ourselves.
void carry_attributes(Output& output, const Json& source, Json& attributes) {
  for (const auto& item : source.items()) {
    if (!attributes.contains(item.key())) attributes[item.key()] = output.carry(item.value(), Use::vertices);
  }
}

Json carry_primitive(Output& output, Json primitive) {
  const Json attributes = std::exchange(primitive["attributes"], Json::object());
  carry_attributes(output, attributes, primitive["attributes"]);
  if (primitive.contains("indices")) primitive["indices"] = output.carry(primitive["indices"], Use::indices);
  for (int key = 0; key < find(primitive, {"targets"}).size(); ++key) {
    const Json target = std::exchange(primitive["targets"][key], Json::object());
    carry_attributes(output, target, primitive["targets"][key]);
  }
  return primitive;
}

// These extensions hold a second copy of the geometry as it was.
Json without_stale_data(Json primitive) {
  if (!primitive.contains("extensions")) return primitive;
  for (const char* name : {"KHR_draco_mesh_compression", "CESIUM_primitive_outline"})
    primitive["extensions"].erase(name);
  return primitive;
}

// The source's primitive, with our vertices in place of its own.
Json merge_primitive(Output& output, const Json& source, Json ours) {
  Json attributes = source.at("attributes");
  for (const auto& item : source.at("attributes").items()) {
    if (item.key().starts_with("JOINTS_") || item.key().starts_with("WEIGHTS_") || item.key() == perch_attribute)
      attributes.erase(item.key());
  }
  carry_attributes(output, attributes, ours["attributes"]);
  const Json& targets = find(source, {"targets"});
  if (targets.size() <= find(ours, {"targets"}).size()) {
    for (int key = 0; key < targets.size(); ++key) carry_attributes(output, targets.at(key), ours["targets"][key]);
  }
  Json primitive = without_stale_data(source);
  for (const char* key : {"mode", "material", "targets"}) primitive.erase(key);
  primitive.update(ours);
  return primitive;
}

// Each of the source's primitives in turn, then one for each material that is new to a run of vertices.
Json rewrite_primitives(Output& output, const Part& part, const Json& sources, std::span<const int> slots,
                        std::span<const int> materials) {
  const std::vector<SourcePrimitive>& runs = output.source.primitives.at(part.source);
  std::map<int, Json> vertices;           // By first vertex.
  std::set<std::pair<int, int>> written;  // First vertex and material.
  Json primitives = Json::array();
  const auto write = [&](const SourcePrimitive& run, int material) {
    if (!written.emplace(run.first_vertex, material).second) return;
    const Corners corners = find_corners(part, run, materials, material);
    if (corners.shown.empty()) return;
    Json& shared = vertices[run.first_vertex];
    if (shared.is_null()) shared = write_vertices(output, part, run, slots);
    Json primitive = merge_primitive(output, sources.at(run.index), shared);
    write_faces(output, corners, run, material, primitive);
    primitives.push_back(std::move(primitive));
  };
  for (int index = 0; index < sources.size(); ++index) {
    const Json& source = sources.at(index);
    if (const auto run = std::ranges::find(runs, index, &SourcePrimitive::index); run != runs.end()) {
      write(*run, source.value("material", -1));
    } else if (find(source, {"targets"}).size() == part.keys.size()) {  // Points or lines.
      primitives.push_back(carry_primitive(output, without_stale_data(source)));
    }
  }
  for (const int material : std::set(materials.begin(), materials.end())) {
    for (const SourcePrimitive& run : runs) write(run, material);
  }
  return primitives;
}

// A Mesh's UVs have the main texture's transform applied, and a player will apply it again.
int write_uvs(Output& output, const Mesh& mesh, const UvMapping& mapping) {
  const UvMapping undo{0, is_invertible(mapping.map) ? inverse(mapping.map) : Affine{}};
  std::vector<Vec2> uvs(mesh.positions.size());
  std::ranges::transform(mesh.uvs, uvs.begin(), undo);
  return output.add(uvs, float32, 2, Use::vertices);
}

int write_colours(Output& output, std::vector<Vec4> colours) {
  for (Vec4& colour : colours) {
    for (float* value : {&colour.x, &colour.y, &colour.z, &colour.w}) *value = std::clamp(*value, 0.0F, 1.0F);
  }
  return output.add(colours, float32, 4, Use::vertices);
}

// One primitive for each material, all on the same vertices, which so keep their order.
Json write_primitives(Output& output, const Part& part, std::span<const int> slots, std::span<const int> materials) {
  const Mesh& mesh = part.mesh;
  const SourcePrimitive all{0, 0, static_cast<int>(mesh.positions.size())};
  Json shared = write_vertices(output, part, all, slots), primitives = Json::array();
  if (!mesh.colours.empty()) shared["attributes"]["COLOR_0"] = write_colours(output, mesh.colours);
  std::map<Json, int> uvs;  // By texture transform.
  for (const int index : std::set(materials.begin(), materials.end())) {
    Json primitive = shared, material = index < 0 ? Json() : output.json["materials"][index];
    write_faces(output, find_corners(part, all, materials, index), all, index, primitive);
    int sets = mesh.uvs.empty() ? 0 : 1;
    filter_references(material, [&](const Json& reference) {
      sets = std::max(sets, uv_mapping(reference).set + 1);
      return true;
    });
    for (int set = 0; set < sets; ++set) {
      const auto [entry, is_new] = uvs.try_emplace(find(main_reference(material), {"extensions"}));
      if (is_new) entry->second = write_uvs(output, mesh, uv_mapping(main_reference(material)));
      primitive["attributes"][fmt::format("TEXCOORD_{}", set)] = entry->second;
    }
    primitives.push_back(std::move(primitive));
  }
  return primitives;
}

bool has_source_vertices(const SourceDocument& source, const Part& part) {
  if (!source.primitives.contains(part.source)) return false;
  int count = 0;
  for (const SourcePrimitive& run : source.primitives.at(part.source)) {
    count = std::max(count, run.first_vertex + run.vertex_count);
  }
  return count == part.mesh.positions.size();
}

void write_key_names(const Part& part, Json& mesh) {
  mesh.erase("weights");
  if (find(mesh, {"extras"}).is_object()) mesh["extras"].erase("targetNames");
  for (const ShapeKey& key : part.keys) {
    if (!mesh["extras"].is_object()) mesh["extras"] = Json::object();
    push(mesh["extras"], "targetNames", key.name);
    push(mesh, "weights", key.weight);
  }
}

}  // namespace

Json write_mesh(Output& output, const Part& part, std::span<const int> slots, std::span<const int> materials) {
  const Json& root = output.source.json;
  Json mesh{{"name", part.name}};
  if (output.source.primitives.contains(part.source)) {
    mesh = element(root, "meshes", root.at("nodes").at(part.source).at("mesh"));
  }
  const std::vector<int> material_of = face_materials(part, materials);
  mesh["primitives"] = has_source_vertices(output.source, part)
                           ? rewrite_primitives(output, part, mesh["primitives"], slots, material_of)
                           : write_primitives(output, part, slots, material_of);
  write_key_names(part, mesh);
  write_binding(part.binding, mesh);
  return mesh;
}

Json carry_mesh(Output& output, Json mesh) {
  for (Json& primitive : mesh["primitives"]) primitive = carry_primitive(output, without_stale_data(primitive));
  return mesh;
}

}  // namespace sartor::gltf
