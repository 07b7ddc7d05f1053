// Cheap secondary motion: cloth lags behind its skinned place, by more the further it is from the body.
//
// The lag is a damped spring. That is linear, as skinning is, so it is run once for each joint's matrix and skinned.
#pragma once

#include "sartor/body/body.hpp"

namespace sartor {

struct WobbleOptions {
  float frequency = 2.2F;  // Hz. Lower looks heavier.
  float damping = 0.3F;    // 1 for no overshoot.
  float share = 0.8F;      // Of a vertex's distance from the skin that it may move. Under 1, it stays outside.
};

class Wobble {
 public:
  // The garment has a binding.
  explicit Wobble(const Part& garment, const WobbleOptions& options = {});

  // The garment's vertices once `seconds` have passed and its rest shape, `rest`, is skinned by `matrices`.
  // The first call starts at rest.
  std::vector<Vec3> step(std::span<const Vec3> rest, std::span<const Affine> matrices, float seconds);

 private:
  WobbleOptions options_;
  std::vector<Influences> influences_;
  std::vector<float> reaches_;
  std::vector<Affine> places_, velocities_;  // Of the joints, in the last step.
  std::vector<Affine> lags_, lag_rates_;
};

struct WobbleKernel {
  const Vec3* rest;
  const Influences* influences;
  const Affine *matrices, *lags;
  const float* reaches;
  Vec3* posed;

  // A lag much longer than 4 cm takes the vertex as far as it may go.
  SARTOR_INLINE void run(int vertex) const {
    const Vec3 lag = blend(lags, influences[vertex]) * rest[vertex];
    posed[vertex] = blend(matrices, influences[vertex]) * rest[vertex] +
                    lag * (reaches[vertex] / std::sqrt(dot(lag, lag) + 0.04F * 0.04F));
  }
};

}  // namespace sartor
