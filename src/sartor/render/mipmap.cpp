#include "sartor/render/mipmap.hpp"

#include <array>

#include "sartor/core/vector.hpp"

namespace sartor {
namespace {

Vec4 unpack(int texel, TextureUse use) {
  const auto channel = [&](int shift) { return static_cast<float>(texel >> shift & 255) / 255; };
  const Vec3 stored{channel(0), channel(8), channel(16)};
  return extend(use == TextureUse::data ? stored : stored * stored, channel(24));
}

int pack(Vec4 value, TextureUse use) {
  const auto byte = [](float x) { return static_cast<int>(x * 255 + 0.5F); };  // NOLINT(*-incorrect-roundings): x ≥ 0
  const auto channel = [&](float x) { return byte(use == TextureUse::data ? x : std::sqrt(x)); };
  return channel(value.x) | channel(value.y) << 8 | channel(value.z) << 16 | byte(value.w) << 24;
}

void copy_finest_level(const Image& image, TextureUse use, int* to) {
  std::array<int, 256> stored{};
  for (int byte = 0; byte < 256; ++byte) {
    stored[byte] = use == TextureUse::data ? byte : pack({linear_from_srgb(byte / 255.0F)}, use);
  }
  for (const Pixel& p : image.pixels) *to++ = stored[p.r] | stored[p.g] << 8 | stored[p.b] << 16 | p.a << 24;
}

// An odd size leaves three texels to the last of a row or column.
void halve(const int* from, int width, int height, TextureUse use, int* to) {
  const int columns = std::max(1, width / 2), rows = std::max(1, height / 2);
  const auto average = [&](int column, int row) {
    Vec3 colour;
    float alpha = 0, total = 0, count = 0;
    for (int y = 2 * row; y < (row + 1 == rows ? height : 2 * row + 2); ++y) {
      for (int x = 2 * column; x < (column + 1 == columns ? width : 2 * column + 2); ++x) {
        const Vec4 texel = unpack(from[y * width + x], use);
        const float weight = use == TextureUse::cutout ? texel.w + 1e-3F : 1;
        colour += texel.xyz() * weight, total += weight;
        alpha += texel.w, ++count;
      }
    }
    return extend(colour / total, alpha / count);
  };
  parallel_ranges(rows, 32, [&](int begin, int end) {
    for (int row = begin; row < end; ++row) {
      for (int column = 0; column < columns; ++column) to[row * columns + column] = pack(average(column, row), use);
    }
  });
}

}  // namespace

float linear_from_srgb(float value) {
  return value <= 0.04045F ? value / 12.92F : std::pow((value + 0.055F) / 1.055F, 2.4F);
}

Mipmap make_mipmap(const Image& image, TextureUse use) {
  const auto columns = [&](int level) { return std::max(1, image.width >> level); };
  const auto rows = [&](int level) { return std::max(1, image.height >> level); };
  Mipmap mipmap{image.width, image.height};
  int total = 0;
  for (int level = 0; std::max(image.width, image.height) >> level > 0; ++level) {
    mipmap.level_starts.push_back(total);
    total += columns(level) * rows(level);
  }
  mipmap.rgba.resize(total);
  const auto start = [&](int level) { return mipmap.rgba.data() + mipmap.level_starts[level]; };
  copy_finest_level(image, use, start(0));
  for (int level = 0; level + 1 < mipmap.level_starts.size(); ++level) {
    halve(start(level), columns(level), rows(level), use, start(level + 1));
  }
  return mipmap;
}

}  // namespace sartor
