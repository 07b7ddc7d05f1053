// Draws a dressed model's faults.
#pragma once

#include "sartor/scene/scene.hpp"

namespace sartor {

struct FaultView {
  std::string caption;
  std::vector<std::vector<Vec3>> part_positions;
  std::vector<Vec3> faults;
};

// A column for each view, from the front and from behind, in pale colours with the faults in red.
Image draw_fault_sheet(const Scene& scene, std::span<const FaultView> views);

}  // namespace sartor
