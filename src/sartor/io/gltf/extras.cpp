#include "sartor/io/gltf/extras.hpp"

namespace sartor::gltf {
namespace {

constexpr int binding_version = 1;
constexpr int most_body_vertices = 1 << 24;  // Floats count exactly up to here.

// Null removes it. Extras that are not an object are the user's own, and move under "value".
void set_extra(Json& object, const char* name, Json value) {
  if (value.is_null()) {
    if (find(object, {"extras", "sartor"}).is_object()) object["extras"]["sartor"].erase(name);
    return;
  }
  Json& extras = object["extras"];
  if (!extras.is_null() && !extras.is_object()) extras = Json{{"value", extras}};
  extras["sartor"][name] = std::move(value);
}

}  // namespace

std::map<std::string, Vec3> read_key_offsets(const Json& node) {
  std::map<std::string, Vec3> offsets;
  for (const auto& item : find(node, {"extras", "sartor", "keyOffsets"}).items()) {
    const std::vector<float> xyz = numbers_or(item.value(), {0, 0, 0});
    offsets[item.key()] = {xyz[0], xyz[1], xyz[2]};
  }
  return offsets;
}

void write_key_offsets(const Joint& joint, Json& node) {
  Json offsets;
  for (const auto& [key, offset] : joint.key_offsets) offsets[key] = {offset.x, offset.y, offset.z};
  set_extra(node, "keyOffsets", std::move(offsets));
}

void read_binding(const Json& mesh, Part& part) {
  const Json& json = find(mesh, {"extras", "sartor", "binding"});
  if (json.is_null() || !part.binding) return part.binding.reset();
  if (json.at("version") != binding_version)
    throw Error("mesh '{}' has a binding of version {}, which needs a later Sartor", part.name,
                json.at("version").dump());

  Binding& binding = *part.binding;
  binding.body_vertices = json.at("bodyVertices");
  json.at("spared").get_to(binding.spared);
  binding.replaces = json.at("replaces");
  const auto check = [&](bool holds) {
    if (!holds) throw Error("the binding of mesh '{}' is damaged", part.name);
  };
  check(binding.body_vertices <= most_body_vertices);
  for (const Perch& perch : binding.perches) check(perch.vertex >= 0 && perch.vertex < binding.body_vertices);
  for (const Json& run : json.at("covered")) {
    const int first = run.at(0), end = run.at(1);
    check(first > (binding.covered.empty() ? -1 : binding.covered.back()) && end <= binding.body_vertices);
    for (int vertex = first; vertex < end; ++vertex) binding.covered.push_back(vertex);
  }
}

void write_binding(const std::optional<Binding>& binding, Json& mesh) {
  if (!binding) return set_extra(mesh, "binding", nullptr);
  std::vector<std::array<int, 2>> runs;
  for (const int vertex : binding->covered) {
    if (runs.empty() || runs.back()[1] != vertex) runs.push_back({vertex, vertex});
    ++runs.back()[1];
  }
  set_extra(mesh, "binding",
            {{"version", binding_version},
             {"bodyVertices", binding->body_vertices},
             {"covered", runs},
             {"spared", binding->spared},
             {"replaces", binding->replaces}});
}

std::vector<std::uint32_t> read_hidden_corners(const Json& primitive) {
  const Json& corners = find(primitive, {"extras", "sartor", "hiddenIndices"});
  return corners.is_null() ? std::vector<std::uint32_t>{} : corners.get<std::vector<std::uint32_t>>();
}

void write_hidden_corners(const std::vector<std::uint32_t>& corners, Json& primitive) {
  set_extra(primitive, "hiddenIndices", corners.empty() ? Json() : Json(corners));
}

}  // namespace sartor::gltf
