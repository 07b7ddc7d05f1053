// The kernel that draws a picture, one tile at a time while it is in the cache: rasterize, interpolate, sample, shade.
#pragma once

#include "sartor/render/shadows.hpp"

namespace sartor {

// Each pixel has 2×2 samples, on a rotated grid, and each sample is shaded.
inline constexpr int samples_across_pixel = 2;

struct PictureKernel {
  PosedFigure figure;
  Studio studio;
  Shade shade;
  View view;          // Onto the samples.
  float near;         // m
  int columns, rows;  // Of pixels.
  // A picture is the mean of one or more passes, which are summed in linear light.
  int pass, passes;
  Vec4* sums;  // In padded rows; unused if there is one pass.
  Pixel* pixels;

  template <class Lane>
  SARTOR_INLINE void run_one(int tile) const;
};

}  // namespace sartor
