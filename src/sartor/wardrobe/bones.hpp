// Joins a garment's own bones, such as those that swing a skirt, to the body's skeleton.
#pragma once

#include "sartor/wardrobe/garment.hpp"

namespace sartor {

struct Graft {
  std::vector<int> joints;  // For each of the garment's, the body's that it is or has become; -1 for another rig's.
  int first_new = 0;        // Where the joints that were added start.
};

// Joints that the body has by name are the body's. Those of another humanoid rig are dropped. The rest are added where
// they stand, under the joint that they hung from or else the one that moves the skin nearest to them.
Graft graft_bones(const Garment& garment, const Wearer& wearer, Body& body);

// The garment's own weights on the body's skeleton, with `otherwise` making up the share that they lose or lack.
std::vector<Influences> graft_weights(const Graft& graft, std::span<const Influences> own,
                                      std::span<const Influences> otherwise);

// Moves the new joints as the cloth round them has moved since it was at `before`, and states how its keys move them.
void follow_cloth(const Graft& graft, std::span<const Vec3> before, const Part& fitted, Skeleton& skeleton);

}  // namespace sartor
