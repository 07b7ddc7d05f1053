// Makes a garment's shape keys play as the body's of the same names do.
#pragma once

#include "sartor/body/body.hpp"

namespace sartor {

// The key of that name on any part that is not a garment; null if there is none.
const ShapeKey* find_body_key(const Body& body, const std::string& name);

// Wherever a clip drives the keys of other parts, it drives the garment's too.
void share_key_channels(Body& body, int garment);
// Takes away a part's keys, and what drives them.
void remove_keys(Body& body, int part);

}  // namespace sartor
