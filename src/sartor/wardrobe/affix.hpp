// Garments that carry copies of the body's vertices, and follow those. They need no solving, so a game can take one
// that it has never seen.
#pragma once

#include "sartor/wardrobe/garment.hpp"

namespace sartor {

struct Affixed {
  Part part;  // Without its faceless vertices, and with the body's keys and a binding. Its own weights are untouched.
  std::vector<Influences> influences;  // On the body's skeleton.
  std::vector<int> kept;               // The garment's vertex that each of the part's was.
};

// The wearer is the body with all keys at zero. Throws if the garment has no copy of any of its vertices.
Affixed affix(const Garment& garment, const Body& body, const Wearer& wearer);

}  // namespace sartor
