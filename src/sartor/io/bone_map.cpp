#include "sartor/io/bone_map.hpp"

#include <nlohmann/json.hpp>

#include "sartor/core/error.hpp"
#include "sartor/io/file.hpp"

namespace sartor {

BoneNames load_bone_map(const std::filesystem::path& path) {
  const nlohmann::json json = nlohmann::json::parse(read_file(path), nullptr, false);
  return blame(path.string(), [&] {
    if (!json.is_object()) throw Error(R"(is not a JSON object such as {{"hips": "JOINT"}})");
    BoneNames names;
    for (const auto& entry : json.items()) {
      // A lone string iterates as a list of one.
      for (const nlohmann::json& joint : entry.value()) {
        if (joint.is_string()) names[entry.key()].push_back(joint.get<std::string>());
      }
      if (entry.value().empty() || entry.value().is_object() || names[entry.key()].size() != entry.value().size()) {
        throw Error("'{}' needs a joint's name, or a list of names", entry.key());
      }
    }
    check_bone_names(names, {});
    return names;
  });
}

}  // namespace sartor
