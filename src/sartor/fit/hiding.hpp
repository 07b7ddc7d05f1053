// Finds the skin and inner cloth that clothes keep out of sight under every key and in every ordinary pose.
#pragma once

#include "sartor/core/progress.hpp"
#include "sartor/wardrobe/garment.hpp"

namespace sartor {

// Sets aside such faces of the body and of its garments.
void hide_unseen(Scene& dressed, const Wearer& wearer, const Progress& progress = {});

// Records in one garment's binding the skin that it covers when it is worn alone.
void find_cover(Scene& dressed, int garment, const Wearer& wearer, const Progress& progress = {});

}  // namespace sartor
