// Textile prints that tile in both directions.
#pragma once

#include "sartor/core/image.hpp"
#include "sartor/core/vector.hpp"

namespace sartor::builtin {

inline constexpr float print_repeat = 0.5F;  // m of cloth across the image.

struct Print {
  Image image;
  Vec3 trim;  // A plain colour that goes with it, in linear RGB.
};

// Coral, blush and ivory blooms among leaves, on indigo.
Print print_peonies();
// Gold and ivory fans, on madder red.
Print print_ginkgo();

}  // namespace sartor::builtin
