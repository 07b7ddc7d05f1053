// How one body's skin becomes another's, which is how a garment is carried between them.
#pragma once

#include <memory>

#include "sartor/wardrobe/wearer.hpp"

namespace sartor {

struct BodyChange {
  std::shared_ptr<const Wearer> from;
  std::vector<Affine> pose;    // Skinning matrices that stand and size it as the second body; none if it already is.
  std::vector<ShapeKey> keys;  // What is then added to its skin, each at its weight.
};

// For two unrelated bodies, upright and facing +Z. It needs no landmarks: bones, guessed if either lacks them, bring
// the limbs together, and the first skin is then drawn onto the second.
BodyChange map_body(const Body& from, const Humanoid& from_bones, Skin from_skin, const Body& to,
                    const Humanoid& to_bones, const Wearer& to_skin);

}  // namespace sartor
