// The set: three soft boxes that turn with the camera, an even light from all round, and a seamless backdrop.
#pragma once

#include "sartor/scene/camera.hpp"

namespace sartor {

// Colours are linear, and 1 is the display's white.
struct SoftBox {
  Vec3 direction;  // Towards it.
  Vec3 colour;     // Of a white surface that faces it.
  float size;      // 1 - cos of its angular radius, as highlights show it.
};

struct Studio {
  SoftBox key, fill, rim;
  Vec3 sky, bounce;             // The even light on what faces up, and down.
  Vec3 backdrop, far_backdrop;  // Behind the figure, and in the picture's corners.
  Vec3 floor, floor_shadow;     // Round the figure; and what multiplies that in the key's full shadow.
  float key_spread;             // The width of the key's penumbra, to either side, for each metre from the blocker.
  float floor_height;           // m
  float figure_size;            // m. Every other length is in proportion, so a ring is lit like a giant.
};

Studio make_studio(const Camera& camera, float floor_height, float figure_size);

}  // namespace sartor
