// Skin weights while they are being worked out, with every joint that is in use for every vertex.
#pragma once

#include "sartor/body/skin.hpp"
#include "sartor/geometry/mesh.hpp"

namespace sartor {

struct WeightTable {
  std::vector<int> joints;    // Of each column.
  std::vector<float> values;  // By vertex and column.

  std::span<float> row(int vertex) { return std::span(values).subspan(vertex * joints.size(), joints.size()); }
  std::span<const float> row(int vertex) const {
    return std::span(values).subspan(vertex * joints.size(), joints.size());
  }
  // At a point of a triangle. A joint fades out before it is dropped for a heavier one, and so leaves no step.
  Influences four_heaviest(const Triangle& corners, Vec3 shares) const;
  Influences four_heaviest(int vertex) const { return four_heaviest({vertex, vertex, vertex}, {1, 0, 0}); }
};

}  // namespace sartor
