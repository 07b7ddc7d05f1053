// Linear blend skinning with four joints a vertex, as every engine plays it.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "sartor/core/transform.hpp"

namespace sartor {

// Heaviest first, summing to one. Unused places have weight zero.
struct Influences {
  std::array<std::uint16_t, 4> joints{};
  std::array<float, 4> weights{1, 0, 0, 0};
};

// Keeps the four heaviest of any (joint, weight) pairs, adding up repeated joints. With no weight at all, joint 0.
Influences make_influences(std::vector<std::pair<int, float>> weights);

// Those at a point of a triangle.
Influences interpolate_influences(std::span<const Influences> influences, const std::array<int, 3>& corners,
                                  Vec3 shares);

SARTOR_INLINE Affine blend(const Affine* matrices, const Influences& influences) {
  Affine sum = matrices[influences.joints[0]] * influences.weights[0];
  for (int k = 1; k < 4; ++k) sum = sum + matrices[influences.joints[k]] * influences.weights[k];
  return sum;
}

std::vector<Vec3> skin(std::span<const Vec3> positions, std::span<const Influences> influences,
                       std::span<const Affine> matrices);

struct SkinKernel {
  const Vec3* rest;
  const Influences* influences;
  const Affine* matrices;
  Vec3* posed;

  SARTOR_INLINE void run(int vertex) const { posed[vertex] = blend(matrices, influences[vertex]) * rest[vertex]; }
};

}  // namespace sartor
