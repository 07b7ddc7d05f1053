// Cloth on a moving body. docs/cloth.md describes the method.
#pragma once

#include <memory>

#include "sartor/body/skin_surface.hpp"
#include "sartor/garment/cloth.hpp"

namespace sartor {

struct SimulatorOptions {
  float step = 1 / 120.0F;  // s between searches for contacts. Longer lets fast limbs pass through the cloth.
  int substeps = 4;         // In each step; even. More lets small folds move faster, at a cost in proportion.
  Vec3 gravity{0, -9.81F, 0};
  float floor_height = 0;  // m.
};

// The same input gives the same bits on any number of threads.
class Simulator {
 public:
  // Skin and cloth start in their rest pose, at rest, both moved by `world_from_rest`.
  Simulator(const Cloth& cloth, const Skin& skin, const SimulatorOptions& options = {},
            const Affine& world_from_rest = {});
  Simulator(Simulator&&) noexcept;
  Simulator& operator=(Simulator&&) noexcept;
  ~Simulator();

  // Advances by one step, in which the skin moves to the pose of these skinning matrices.
  void step(std::span<const Affine> matrices);
  // Gives the skin new rest positions, reached by the end of the next step: for shape keys that are animated.
  void reshape_skin(std::span<const Vec3> rest);

  std::vector<Vec3> positions() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace sartor
