#include "sartor/wardrobe/wobble.hpp"

#include "sartor/core/error.hpp"
#include "sartor/core/launch.hpp"

namespace sartor {
namespace {

constexpr float still_gap = 0.003F, longest_reach = 0.12F;  // m.

}  // namespace

Wobble::Wobble(const Part& garment, const WobbleOptions& options) : options_(options), influences_(garment.influences) {
  if (!garment.binding) throw Error("'{}' has not been fitted, so it cannot wobble", garment.name);
  if (!(options.frequency > 0 && options.damping >= 0 && options.damping <= 1))
    throw Error("a wobble needs a frequency above 0 and a damping from 0 to 1");
  influences_.resize(garment.mesh.positions.size());
  for (const Perch& perch : garment.binding->perches)
    reaches_.push_back(longest_reach *
                       std::tanh(options.share * std::max(perch.gap - still_gap, 0.0F) / longest_reach));
}

std::vector<Vec3> Wobble::step(std::span<const Vec3> rest, std::span<const Affine> matrices, float seconds) {
  const Affine unmoved;
  if (matrices.empty()) matrices = {&unmoved, 1};
  if (places_.empty()) {
    places_.assign(matrices.begin(), matrices.end());
    lags_ = lag_rates_ = std::vector(matrices.size(), unmoved * 0);
  } else if (seconds > 0) {
    // Joints move evenly through a step, so their change of speed is a kick, after which the spring swings freely.
    const float rate = 2 * pi * options_.frequency, decay = rate * options_.damping;
    const float swing = std::max(std::sqrt(square(rate) - square(decay)), 1e-3F), fade = std::exp(-decay * seconds);
    const float cosine = fade * std::cos(swing * seconds), sine = fade * std::sin(swing * seconds) / swing;
    for (int joint = 0; joint < matrices.size(); ++joint) {
      const Affine velocity = (matrices[joint] + places_[joint] * -1) * (1 / seconds);
      if (joint == velocities_.size()) velocities_.push_back(velocity);
      const Affine lag = lags_[joint], lag_rate = lag_rates_[joint] + velocities_[joint] + velocity * -1;
      lags_[joint] = lag * (cosine + decay * sine) + lag_rate * sine;
      lag_rates_[joint] = lag * (-square(rate) * sine) + lag_rate * (cosine - decay * sine);
      places_[joint] = matrices[joint];
      velocities_[joint] = velocity;
    }
  }
  std::vector<Vec3> posed(reaches_.size());
  launch(WobbleKernel{rest.data(), influences_.data(), matrices.data(), lags_.data(), reaches_.data(), posed.data()},
         std::ssize(posed), 8192);
  return posed;
}

}  // namespace sartor
