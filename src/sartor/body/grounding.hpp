// Stands a moving figure on the floor.
#pragma once

#include "sartor/body/puppet.hpp"

namespace sartor {

// Moves the figure and bends its limbs so that no skin is below y = 0, and hands and feet that bear weight neither
// hover nor slide. Frames in which nothing bears weight stay in the air. The floor may start at any height.
void stand_on_floor(const Puppet& puppet, std::span<Posture> postures, float fps);

}  // namespace sartor
