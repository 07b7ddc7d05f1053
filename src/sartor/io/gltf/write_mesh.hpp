// Writes parts as glTF meshes.
#pragma once

#include "sartor/io/gltf/output.hpp"

namespace sartor::gltf {

// `part` is in the mesh's own space. `slots` gives each joint's place in its skin, and is empty for a mesh with none.
// `materials` gives each of the scene's materials' index in the document.
// While a part has the vertices that it was read with, it keeps its source's UVs, colours and other attributes.
Json write_mesh(Output& output, const Part& part, std::span<const int> slots, std::span<const int> materials);

// One of the source's meshes, unchanged.
Json carry_mesh(Output& output, Json mesh);

}  // namespace sartor::gltf
