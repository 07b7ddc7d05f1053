// Writes materials and their images.
#pragma once

#include "sartor/io/gltf/output.hpp"

namespace sartor::gltf {

// Embeds the source's images, then edits or adds each material. Gives each one's index in the document.
std::vector<int> write_materials(Output& output, std::span<const Material> materials);

}  // namespace sartor::gltf
