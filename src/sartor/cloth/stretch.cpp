#include "sartor/cloth/stretch.hpp"

#include <numeric>

#include "sartor/geometry/topology.hpp"

namespace sartor {

StretchGauge::StretchGauge(const Surface& rest) : edges_(find_edges(rest.triangles).ends) {
  for (const auto [a, b] : edges_) lengths_.push_back(std::max(distance(rest.positions[a], rest.positions[b]), 1e-9F));
}

void StretchGauge::add(std::span<const Vec3> positions) {
  std::vector<float> stretches(edges_.size());
  for (int edge = 0; edge < edges_.size(); ++edge) {
    stretches[edge] =
        std::max(distance(positions[edges_[edge][0]], positions[edges_[edge][1]]) / lengths_[edge] - 1, 0.0F);
  }
  mean_sum_ += std::accumulate(stretches.begin(), stretches.end(), 0.0) / stretches.size();
  const auto high = stretches.begin() + std::ssize(stretches) * 99 / 100;
  std::ranges::nth_element(stretches, high);
  p99_sum_ += *high;
  ++frames_;
}

Stretch StretchGauge::result() const {
  const int count = std::max(frames_, 1);
  return {static_cast<float>(mean_sum_ / count), static_cast<float>(p99_sum_ / count)};
}

}  // namespace sartor
