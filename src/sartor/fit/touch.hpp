// The contact at one probe in one blend of the keys.
#pragma once

#include "sartor/fit/obstacle.hpp"
#include "sartor/fit/probe.hpp"

namespace sartor {

struct Surroundings {
  const KeyTable& cloth;
  std::span<const Obstacle> obstacles;  // The skin first.
  float rest_share;                     // Of its clearance from the skin, that the rest shape needs.
};

// Its slack is infinite if nothing is near, or if the body overlaps itself there. Marks a probe that is in a crevice.
Touch find_touch(ClothProbe& probe, const Blend& blend, const Surroundings& surroundings);

}  // namespace sartor
