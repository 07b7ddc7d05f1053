// Keeps a figure's arms out of its own body.
#pragma once

#include "sartor/body/puppet.hpp"

namespace sartor {

// Swings each arm from the shoulder, smoothly and as little as it takes, until elbow, forearm and hand are far enough
// from the trunk and thighs for cloth to pass between.
void keep_arms_clear(const Puppet& puppet, std::span<Posture> postures, float fps);

}  // namespace sartor
