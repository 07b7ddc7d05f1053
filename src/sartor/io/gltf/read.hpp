// Reads glTF 2 and VRM, as text or binary.
#pragma once

#include <filesystem>

#include "sartor/core/progress.hpp"
#include "sartor/scene/scene.hpp"

namespace sartor {

// `path` is where the bytes came from, for the files that they refer to.
Scene read_gltf(std::string_view bytes, const std::filesystem::path& path, const Progress& progress = {});

}  // namespace sartor
