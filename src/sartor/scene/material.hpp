// How surfaces look, in glTF's metallic-roughness terms.
#pragma once

#include <memory>
#include <string>

#include "sartor/core/image.hpp"
#include "sartor/core/vector.hpp"

namespace sartor {

struct Texture {
  Image image;
  std::string encoded;  // The PNG or JPEG that it came from, if any, so that saving loses nothing.
};

enum class AlphaMode { opaque, mask, blend };

struct Material {
  std::string name;
  Vec4 colour{0.8F, 0.8F, 0.8F, 1};  // Linear RGBA; multiplies the texture.
  std::shared_ptr<const Texture> colour_texture;
  std::shared_ptr<const Texture> normal_texture;  // Tangent space.
  float roughness = 0.8F;
  float metallic = 0;
  AlphaMode alpha_mode = AlphaMode::opaque;
  float alpha_cutoff = 0.5F;
  bool transmits = false;  // Whether light passes through it as through glass, which is not drawn here.
  bool double_sided = false;
  // The glTF material that this was read from, if any, which has what is not modelled above.
  std::shared_ptr<const struct SourceDocument> document;
  int source = -1;
};

}  // namespace sartor
