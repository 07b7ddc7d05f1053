// Checks OBJ text and puts it in the one form that assimp reads reliably. Left to itself, assimp passes over what it
// cannot make sense of, so a truncated or wrong file would load as part of a model.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "sartor/core/progress.hpp"
#include "sartor/core/vector.hpp"

namespace sartor {

struct PlainObj {
  static constexpr const char* materials_name = "model.mtl";  // What the geometry calls the materials.
  std::string geometry;
  std::string materials;           // Every MTL file that it names, joined.
  std::vector<Vec3> loose_points;  // Vertices that no face uses, which assimp drops.
};

PlainObj make_plain_obj(std::string_view text, const std::filesystem::path& path, const Progress& progress);

}  // namespace sartor
