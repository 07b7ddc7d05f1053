// Where the skin's keys would carry a garment, before anything is in its way.
#pragma once

#include "sartor/wardrobe/wearer.hpp"

namespace sartor {

// For each point, each key's mean offset of the skin that faces it, over a patch that widens with its distance.
// Column 0 is zero. `spots` are the points' own on that skin.
KeyTable skin_motion(std::span<const Vec3> points, std::span<const SkinSpot> spots, const KeyedSurface& skin);

// How closely each vertex follows the skin: less the looser it is, and more on borders and where it holds on.
std::vector<float> find_pulls(const Surface& sheet, std::span<const SkinSpot> spots, std::span<const float> holds);

// Each key's best affine fit. Only what that leaves over is smoothed, or a garment that grows would shrink at its
// borders.
KeyTable broad_motion(std::span<const Vec3> points, const KeyTable& motion, std::span<const float> pulls);

}  // namespace sartor
