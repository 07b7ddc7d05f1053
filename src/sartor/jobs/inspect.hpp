// The job behind `sartor inspect`: what was found in a model or motion.
#pragma once

#include <nlohmann/json_fwd.hpp>

#include "sartor/scene/scene.hpp"

namespace sartor {

// Meshes, size, units, materials, keys, the bone map and clips.
nlohmann::ordered_json inspect(const Scene& scene);
// The same as lines of plain text.
std::string describe(const Scene& scene);

}  // namespace sartor
