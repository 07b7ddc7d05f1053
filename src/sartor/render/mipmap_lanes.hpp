// Samples textures, for kernels. Textures repeat.
#pragma once

#include "sartor/core/lane_index.hpp"
#include "sartor/render/mipmap.hpp"

namespace sartor {

template <TextureUse use, class Lane>
SARTOR_INLINE Vector4<Lane> sample_level(const Texels& texels, Vector2<Lane> uv, Ints<Lane> level) {
  struct Span {
    Ints<Lane> size, ends[2];
    Lane share;  // Of the second end.
  };
  const auto straddle = [&](Lane coordinate, int finest) {
    const Lane size = max(to_floats<Lane>(finest >> level), Lane(1));
    const Lane place = (coordinate - floor(coordinate)) * size - 0.5F, before = floor(place);
    const Lane first = floor_within(select(before < Lane(0), size, before), size);
    const Lane second = select(first + 1.0F < size, first + 1.0F, Lane(0));
    return Span{to_ints(size), {to_ints(first), to_ints(second)}, place - before};
  };
  const Span x = straddle(uv.x, texels.width), y = straddle(uv.y, texels.height);
  const Ints<Lane> start = look_up<Lane>(texels.level_starts, level);
  const auto texel = [&](int i, int j) {
    const Ints<Lane> bytes = look_up<Lane>(texels.rgba, start + y.ends[j] * x.size + x.ends[i]);
    const auto channel = [&](int shift) { return to_floats<Lane>(bytes >> shift & 255) * (1.0F / 255); };
    const Vector3<Lane> stored{channel(0), channel(8), channel(16)};
    return extend(use == TextureUse::data ? stored : stored * stored, channel(24));
  };
  return mix(mix(texel(0, 0), texel(1, 0), x.share), mix(texel(0, 1), texel(1, 1), x.share), y.share);
}

// Trilinear. `footprint` is the area, in UV units, that a sample stands for.
template <TextureUse use, class Lane>
SARTOR_INLINE Vector4<Lane> sample_texture(const Texels& texels, Vector2<Lane> uv, Lane footprint) {
  // A float's bits are its logarithm, exactly at powers of two and linearly between them.
  const Lane area = max(footprint * (static_cast<float>(texels.width) * texels.height), Lane(1));
  Ints<Lane> bits;
  std::memcpy(&bits, &area, sizeof bits);
  const Lane level = min(to_floats<Lane>(bits) * 0x1p-24F - 63.5F, Lane(texels.levels - 1.0F));

  Vector4<Lane> sum;
  for (int step = 0; step < (any(level > Lane(0)) ? 2 : 1); ++step) {
    const Lane whole = floor_within(level + static_cast<float>(step), Lane(static_cast<float>(texels.levels)));
    const Lane weight = step == 0 ? Lane(1) - (level - floor(level)) : level - floor(level);
    sum = sum + sample_level<use>(texels, uv, to_ints(whole)) * weight;
  }
  return sum;
}

}  // namespace sartor
