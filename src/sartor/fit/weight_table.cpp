#include "sartor/fit/weight_table.hpp"

namespace sartor {

Influences WeightTable::four_heaviest(const Triangle& corners, Vec3 shares) const {
  std::vector<std::pair<int, float>> weights;
  for (int column = 0; column < joints.size(); ++column) {
    const float weight = dot(shares, Vec3{row(corners[0])[column], row(corners[1])[column], row(corners[2])[column]});
    if (weight > 1e-4F) weights.emplace_back(joints[column], weight);
  }
  if (weights.size() > 4) {
    std::ranges::nth_element(weights, weights.begin() + 4, std::greater{}, &std::pair<int, float>::second);
    const float fifth = weights[4].second;
    for (auto& [joint, weight] : weights) weight -= 0.999F * fifth;
  }
  return make_influences(std::move(weights));
}

}  // namespace sartor
