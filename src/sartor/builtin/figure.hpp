// The mannequin's form, lofted through cross-sections.
#pragma once

#include "sartor/builtin/cage.hpp"

namespace sartor::builtin {

// Smooth and closed, with no fine detail yet. Each tag is the vertex's share in the trunk, an arm and a leg.
Cage make_figure();

}  // namespace sartor::builtin
