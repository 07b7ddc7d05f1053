#include "sartor/jobs/inspect.hpp"

#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include "sartor/body/humanoid.hpp"
#include "sartor/body/joint_tree.hpp"

namespace sartor {
namespace {

using Json = nlohmann::ordered_json;

// To six digits, so that a float's 1.66 does not print as 1.659999966621399.
double rounded(float value) { return std::stod(fmt::format("{:.6g}", value)); }

Json to_list(Vec3 v) { return {rounded(v.x), rounded(v.y), rounded(v.z)}; }

// Of the meshes, or of the joints if there are none.
Box extent(const Body& body) {
  return body.parts.empty() ? bounds(joint_positions(body.skeleton, rest_pose(body.skeleton))) : bounds(body);
}

// The metric unit in which it is the size of something worn or of its wearer; null if there is none.
// A bare skeleton can only be a wearer, and motion capture often has a unit of its own.
Json likely_unit(Vec3 size, bool is_skeleton) {
  const float longest = std::max({size.x, size.y, size.z});
  const float least = is_skeleton ? 0.9F : 0.25F, most = is_skeleton ? 2.2F : 2.5F;  // m.
  for (const auto& [name, metres] : {std::pair{"m", 1.0F}, {"dm", 0.1F}, {"cm", 0.01F}, {"mm", 0.001F}}) {
    if (longest * metres >= least && longest * metres <= most) return name;
  }
  return nullptr;
}

Json inspect_part(const Part& part) {
  Json keys = Json::array();
  for (const ShapeKey& key : part.keys) keys.push_back(key.name);
  return {{"name", part.name},
          {"vertices", part.mesh.positions.size()},
          {"triangles", part.mesh.triangles.size()},
          {"skinned", !part.influences.empty()},
          {"uvs", !part.mesh.uvs.empty()},
          {"colours", !part.mesh.colours.empty()},
          {"keys", keys}};
}

Json inspect_material(const Material& material) {
  Json json{{"name", material.name}, {"texture", nullptr}};
  if (const auto& texture = material.colour_texture) json["texture"] = {texture->image.width, texture->image.height};
  return json;
}

void inspect_rig(const Body& body, Json& report) {
  report["joints"] = body.skeleton.size();
  report["bone_map"] = Json::object();
  report["missing_bones"] = Json::array();
  const Humanoid humanoid = body.skeleton.empty() ? Humanoid() : find_bones(body);
  for (int index = 0; index < bone_count; ++index) {
    const auto bone = static_cast<Bone>(index);
    if (humanoid.has(bone)) report["bone_map"][name_of(bone)] = body.skeleton[humanoid[bone]].name;
  }
  for (const Bone bone : missing_bones(humanoid)) report["missing_bones"].push_back(name_of(bone));
}

Json inspect_clip(const Clip& clip) {
  std::size_t keyframes = 0;
  for (const Channel& channel : clip.channels) keyframes = std::max(keyframes, channel.times.size());
  return {{"name", clip.name}, {"seconds", rounded(duration(clip))}, {"keyframes", keyframes}};
}

std::string text(const Json& value) { return value.is_string() ? value.get<std::string>() : value.dump(); }

// Baked cloth has hundreds of keys.
std::string list(const Json& names) {
  constexpr std::size_t most = 64;
  std::vector<std::string> shown = names;
  shown.resize(std::min(shown.size(), most));
  const std::string rest = names.size() > most ? fmt::format(" and {} more", names.size() - most) : "";
  return fmt::format("{}{}", fmt::join(shown, ", "), rest);
}

std::string describe_units(const Json& units) {
  const Json& likely = units["likely"];
  if (units["stated"].is_null()) {
    return likely.is_null() ? "not stated" : fmt::format("not stated; likely {}, from its size", text(likely));
  }
  if (likely.is_null() || likely == units["stated"]) return "metres";
  return fmt::format("stated as metres, but likely {}, from its size", text(likely));
}

std::string describe_part(const Json& part) {
  std::string line = fmt::format("{} vertices, {} triangles", text(part["vertices"]), text(part["triangles"]));
  if (part["skinned"]) line += ", skinned";
  if (part["uvs"]) line += ", UVs";
  if (part["colours"]) line += ", vertex colours";
  return line;
}

std::string describe_rig(const Json& report) {
  if (report["joints"] == 0) return "none";
  const Json& missing = report["missing_bones"];
  return fmt::format("{} joints, {}", text(report["joints"]),
                     missing.empty() ? "humanoid" : "not known as humanoid: no " + list(missing));
}

}  // namespace

nlohmann::ordered_json inspect(const Scene& scene) {
  const Body& body = scene.body;
  const Box box = extent(body);
  Json report{
      {"file", scene.origin}, {"size", to_list(box.size())}, {"min", to_list(box.low)}, {"max", to_list(box.high)}};
  report["units"] = {{"stated", scene.has_units ? Json("m") : Json()},
                     {"likely", likely_unit(box.size(), body.parts.empty())}};
  for (const char* key : {"meshes", "materials", "keys", "clips"}) report[key] = Json::array();
  for (const Part& part : body.parts) report["meshes"].push_back(inspect_part(part));
  report["keys"] = key_names(body);
  for (const Material& material : scene.materials) report["materials"].push_back(inspect_material(material));
  for (const Clip& clip : body.clips) report["clips"].push_back(inspect_clip(clip));
  inspect_rig(body, report);
  // Names from OBJ, BVH and FBX may be in any encoding, and JSON must be UTF-8.
  return Json::parse(report.dump(-1, ' ', false, Json::error_handler_t::replace));
}

std::string describe(const Scene& scene) {
  const Json report = inspect(scene);
  std::string lines = scene.origin + "\n";
  const auto heading = [&](const char* name, const std::string& value) {
    lines += fmt::format("{:<10} {}\n", name, value);
  };
  const auto entry = [&](const std::string& name, const std::string& value) {
    lines += fmt::format("  {:<24} {}\n", name, value);
  };
  const auto count = [&](const char* key) { heading(key, report[key].empty() ? "none" : text(report[key].size())); };

  const std::array<double, 3> size = report["size"];
  heading("size", fmt::format("{:.4g} (x, y, z)", fmt::join(size, " × ")));
  heading("units", describe_units(report["units"]));
  count("meshes");
  for (const Json& part : report["meshes"]) entry(part["name"], describe_part(part));
  count("materials");
  for (const Json& material : report["materials"]) {
    const Json& texture = material["texture"];
    entry(material["name"],
          texture.is_null() ? "plain" : fmt::format("{} × {} texture", text(texture[0]), text(texture[1])));
  }
  heading("keys", report["keys"].empty() ? "none" : list(report["keys"]));
  heading("skeleton", describe_rig(report));
  for (const auto& bone : report["bone_map"].items()) entry(bone.key(), bone.value());
  count("clips");
  for (const Json& clip : report["clips"]) {
    entry(clip["name"], fmt::format("{:.2f} s, {} keyframes", clip["seconds"].get<double>(), text(clip["keyframes"])));
  }
  return lines;
}

}  // namespace sartor
