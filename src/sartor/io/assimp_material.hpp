// The materials of FBX, OBJ and PLY, in glTF's terms.
#pragma once

#include <filesystem>

#include "sartor/core/progress.hpp"
#include "sartor/scene/scene.hpp"

struct aiScene;  // NOLINT(readability-identifier-naming)

namespace sartor {

// Adds the materials that the scene's parts use, and turns their triangles' indices from assimp's into ours.
void read_assimp_materials(const aiScene& source, const std::filesystem::path& path, const Progress& progress,
                           Scene& scene);

}  // namespace sartor
