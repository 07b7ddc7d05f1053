// Models and motions, in the format that their extension names.
#pragma once

#include <filesystem>

#include "sartor/core/progress.hpp"
#include "sartor/io/gltf/write.hpp"

namespace sartor {

// Reads .glb, .gltf, .vrm, .fbx, .obj, .ply or .bvh. Parts come in world space and in the skeleton's rest pose, which
// is the pose that they were bound in. What is passed over, such as a missing texture, becomes a note.
Scene load_scene(const std::filesystem::path& path, const Progress& progress = {});

// Writes a .glb, whole or not at all.
void save_scene(const std::filesystem::path& path, const Scene& scene);

}  // namespace sartor
