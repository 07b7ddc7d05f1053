// Reads FBX, OBJ and PLY, through assimp.
#pragma once

#include <filesystem>

#include "sartor/core/progress.hpp"
#include "sartor/scene/scene.hpp"

namespace sartor {

// `path` is where the bytes came from: it gives the format, and the folder of the files that they refer to.
Scene read_with_assimp(std::string_view bytes, const std::filesystem::path& path, const Progress& progress);

}  // namespace sartor
