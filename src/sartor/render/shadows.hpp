// How much of each light reaches the figure and the floor. All of it comes from depth maps in world space, with
// fixed directions and fixed filters, so there is no noise, and nothing depends on what the camera happens to see.
#pragma once

#include "sartor/render/figure.hpp"
#include "sartor/render/studio.hpp"

namespace sartor {

// A square of values under a parallel projection.
struct Map {
  View view;
  int side;  // Whole tiles.
  float* values;
};

// What kernels see of a frame's Shadows.
struct Shade {
  Map key;                             // Depths, in texels.
  float key_texel;                     // m
  Map floor_key, floor_contact;        // How much of the key, and of the even light, the floor has lost.
  const Vec4 *front_open, *back_open;  // For each vertex's two sides, how much of the even light, fill and rim it gets.
};

class Shadows {
 public:
  // `turn`, from 0 to 1, picks a set of directions for the even light.
  // The result holds until the next call.
  Shade cast(const PosedFigure& figure, const Studio& studio, float turn);

  // One direction of the even light.
  struct Skylight {
    Vec3 direction;
    Vec3 shares;  // How much it counts for the even light, the fill and the rim.
  };

 private:
  void find_openness(const PosedFigure& figure, const Studio& studio, float span, float turn);
  Map shade_floor(const PosedFigure& figure, const Studio& studio, float span, Vec3 light, float spread,
                  Buffer<float>& shadow);

  Buffer<float> key_depths_, sky_depths_, heights_, half_blurred_, floor_key_, floor_contact_;
  Buffer<Map> sky_maps_;
  Buffer<Skylight> skylights_;
  Buffer<Vec4> rough_open_[2], open_[2];
};

// Draws maps of one size. Where nothing is, the depth is infinite.
struct DepthKernel {
  PosedFigure figure;
  const Map* maps;

  template <class Lane>
  SARTOR_INLINE void run_one(int tile) const;
};

struct OpennessKernel {
  PosedFigure figure;
  const Map* maps;
  const Shadows::Skylight* skylights;
  int directions;
  Vec4 *front, *back;

  template <class Lane>
  SARTOR_INLINE void run(int first) const;
};

// Averages each vertex with its near neighbours, which hides the separate directions.
struct SmoothOpennessKernel {
  PosedFigure figure;
  float radius;  // m
  const Vec4 *rough_front, *rough_back;
  Vec4 *front, *back;

  SARTOR_INLINE void run(int vertex) const;
};

// Adds to a floor's shadow those blockers whose penumbra is about `width` texels.
struct PenumbraKernel {
  const float* heights;
  float penumbra_by_height, width;
  float* shadow;

  template <class Lane>
  SARTOR_INLINE void run(int first) const;
};

// The binomial filter of five taps, `stride` apart.
struct BlurKernel {
  const float* from;
  int stride;
  float* to;

  template <class Lane>
  SARTOR_INLINE void run(int first) const;
};

}  // namespace sartor
