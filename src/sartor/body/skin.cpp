#include "sartor/body/skin.hpp"

#include "sartor/core/launch.hpp"

namespace sartor {

Influences make_influences(std::vector<std::pair<int, float>> weights) {
  std::ranges::sort(weights);
  for (int k = 1; k < weights.size(); ++k) {
    if (weights[k].first == weights[k - 1].first) weights[k].second += std::exchange(weights[k - 1].second, 0.0F);
  }
  std::erase_if(weights, [](const auto& entry) { return !(entry.second > 0); });
  std::ranges::sort(weights, {}, [](const auto& entry) { return std::pair(-entry.second, entry.first); });
  if (weights.size() > 4) weights.resize(4);

  float sum = 0;
  for (const auto& entry : weights) sum += entry.second;
  Influences influences;
  for (int k = 0; k < weights.size(); ++k) {
    influences.joints[k] = static_cast<std::uint16_t>(weights[k].first);
    influences.weights[k] = weights[k].second / sum;
  }
  return influences;
}

Influences interpolate_influences(std::span<const Influences> influences, const std::array<int, 3>& corners,
                                  Vec3 shares) {
  if (shares.x == 1) return influences[corners[0]];
  std::vector<std::pair<int, float>> weights(12);
  for (int k = 0; k < 12; ++k)
    weights[k] = {influences[corners[k / 4]].joints[k % 4], influences[corners[k / 4]].weights[k % 4] * shares[k / 4]};
  return make_influences(std::move(weights));
}

std::vector<Vec3> skin(std::span<const Vec3> positions, std::span<const Influences> influences,
                       std::span<const Affine> matrices) {
  std::vector<Vec3> posed(positions.size());
  launch(SkinKernel{positions.data(), influences.data(), matrices.data(), posed.data()},
         static_cast<int>(posed.size()));
  return posed;
}

}  // namespace sartor
