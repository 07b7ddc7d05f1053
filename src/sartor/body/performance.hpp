// A humanoid clip, freed from its rig's axes and rest pose and cleaned of capture faults.
#pragma once

#include "sartor/body/anatomy.hpp"
#include "sartor/body/retarget.hpp"

namespace sartor {

struct Performance {
  Anatomy reference;  // Standing, Y up and facing +Z, in the source's units.
  std::vector<std::vector<Quat>>
      turns;                 // For each joint and frame: how it has turned from the reference, in the world.
  std::vector<Vec3> pelvis;  // For each frame: midway between the hip joints.
  float fps = 0;
  int begin = 0,
      end = 0;  // The frames that were asked for. Those around them tell filters what comes before and after.
};

Performance read_performance(const Body& source, const Clip& clip, const RetargetOptions& options,
                             const Progress& progress);

}  // namespace sartor
