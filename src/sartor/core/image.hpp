// Pictures in memory.
#pragma once

#include <algorithm>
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

// It must fit.
inline void paste(const Image& from, int left, int top, Image& to) {
  for (int y = 0; y < from.height; ++y) std::copy_n(&from.at(0, y), from.width, &to.at(left, top + y));
}

}  // namespace sartor
