// Textures as kernels read them.
#pragma once

#include "sartor/core/image.hpp"
#include "sartor/core/launch.hpp"

namespace sartor {

// Undoes the sRGB transfer function, on [0, 1].
float linear_from_srgb(float value);

enum class TextureUse {
  colour,  // Stored as the square root of linear light: as fine as sRGB in the darks, and one product to undo.
  cutout,  // The same, and what is transparent does not tint its neighbours.
  data     // Stored as it is.
};

// What kernels see of a Mipmap. Level n is max(1, width >> n) by max(1, height >> n).
struct Texels {
  const int* rgba = nullptr;  // Red in the lowest byte. Null for no texture.
  const int* level_starts = nullptr;
  int width = 0, height = 0, levels = 0;
};

struct Mipmap {
  int width = 0, height = 0;
  Buffer<int> rgba, level_starts;

  Texels texels() const {
    return {rgba.data(), level_starts.data(), width, height, static_cast<int>(level_starts.size())};
  }
};

// Colours are averaged in linear light.
Mipmap make_mipmap(const Image& image, TextureUse use);

}  // namespace sartor
