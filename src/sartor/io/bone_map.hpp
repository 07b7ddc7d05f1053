// Bone map files, for rigs whose joints we do not recognise.
#pragma once

#include <filesystem>

#include "sartor/body/humanoid.hpp"

namespace sartor {

// A JSON object from VRM 1.0's bone names to a joint's name, or to a list of names from different rigs:
//     {"hips": "Becken", "leftHand": ["Hand.links", "mano_izq"]}
// Unknown bones are refused here, and unknown joints by check_bone_names.
BoneNames load_bone_map(const std::filesystem::path& path);

}  // namespace sartor
