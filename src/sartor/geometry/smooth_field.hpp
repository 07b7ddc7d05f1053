// Smooth fields on a surface that follow scattered targets: harmonic and biharmonic interpolation.
#pragma once

#include <memory>

#include "sartor/geometry/laplacian.hpp"

namespace sartor {

struct Smoothness {
  float membrane = 1;  // Weight of the integral of |∇f|².
  float plate = 0;     // m². Weight of the integral of |Δf|², which rounds off peaks narrower than its root.
};

// Minimises the smoothness terms plus the sum over vertices of pull × |f − target|².
class SmoothField {
 public:
  // `ties` also hold together vertices that no edge joins.
  SmoothField(const Surface& surface, Smoothness smoothness, std::span<const Link> ties = {});
  ~SmoothField();

  // Each connected piece needs a positive pull somewhere. `targets` has the same number of values for each vertex.
  std::vector<float> solve(std::span<const float> pulls, std::span<const float> targets);
  std::vector<Vec3> solve(std::span<const float> pulls, std::span<const Vec3> targets);

 private:
  struct System;
  std::unique_ptr<System> system_;
};

}  // namespace sartor
