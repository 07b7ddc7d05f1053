// Stands and sizes one body as another, limb by limb.
#pragma once

#include "sartor/body/anatomy.hpp"
#include "sartor/wardrobe/wearer.hpp"

namespace sartor {

// A skinning matrix for each joint of the first body's skeleton. The root's is the trunk's.
std::vector<Affine> align_bodies(const Skeleton& skeleton, const Anatomy& from, const Wearer& from_skin,
                                 const Anatomy& to, const Wearer& to_skin);

}  // namespace sartor
