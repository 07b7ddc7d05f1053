// What a model file holds, and what every later step takes and gives.
#pragma once

#include "sartor/body/body.hpp"
#include "sartor/scene/material.hpp"

namespace sartor {

// Any model is a body here: a garment's file has parts and no skeleton, a motion's a skeleton and no parts.
// Dressing appends the garments to the parts.
struct Scene {
  std::string origin;  // The file or built-in name that it came from, for messages.
  Body body;
  std::vector<Material> materials;
  std::vector<Vec3> loose_points;  // Vertices that no face uses and no part holds.
  bool has_units = true;  // False if the format states neither units nor an up axis, so the numbers are as written.
  // The file as it was read. Only io/ sees inside, and saves it again with our changes, so that the rest survives.
  std::shared_ptr<const SourceDocument> document;
};

}  // namespace sartor
