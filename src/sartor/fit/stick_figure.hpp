// A rough rig for a body that has none, from its shape alone. The body stands upright with its arms away from its
// sides.
#pragma once

#include "sartor/body/anatomy.hpp"

namespace sartor {

struct StickFigure {
  Skeleton skeleton;  // Only its parents are set.
  Anatomy anatomy;
};

StickFigure guess_figure(const Surface& skin);
// On the figure's joints.
std::vector<Influences> guess_weights(const Surface& skin, const StickFigure& figure);

}  // namespace sartor
