// Pictures in memory.
#pragma once

#include <cstdint>
#include <vector>

namespace sartor {

// sRGB with straight alpha.
struct Pixel {
  std::uint8_t r = 0, g = 0, b = 0, a = 255;

  bool operator==(const Pixel&) const = default;
};

// Rows run from the top down.
struct Image {
  int width = 0, height = 0;
  std::vector<Pixel> pixels;

  Pixel& at(int x, int y) { return pixels[static_cast<std::size_t>(y) * width + x]; }
  const Pixel& at(int x, int y) const { return pixels[static_cast<std::size_t>(y) * width + x]; }
};

inline Image make_image(int width, int height, Pixel fill = {}) {
  return {width, height, std::vector<Pixel>(static_cast<std::size_t>(width) * height, fill)};
}

}  // namespace sartor
