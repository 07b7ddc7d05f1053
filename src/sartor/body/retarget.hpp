// Plays one humanoid's motion on another.
#pragma once

#include "sartor/body/humanoid.hpp"
#include "sartor/core/progress.hpp"

namespace sartor {

struct RetargetOptions {
  BoneNames bones;           // For either rig, where its own names are not enough.
  float start = 0;           // s into the motion, not counting an inserted T pose.
  float seconds = infinity;  // The most to keep from there.
};

// A clip for `target` that begins at time 0 over the origin, with its feet on the floor (y = 0) and its arms clear of
// its trunk. It is keyed at the source's rate, between 30 and 120 Hz. The source may have any units and axes.
// Errors do not say which body they are about: to name the file, call map_bones on each first.
Clip retarget(const Body& source, const Clip& clip, const Body& target, const RetargetOptions& options = {},
              const Progress& progress = {});

}  // namespace sartor
