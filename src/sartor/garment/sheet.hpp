// Finds the one layer of cloth in a garment as artists model it: solidified, double-sided, with patches and buttons.
#pragma once

#include "sartor/geometry/mesh.hpp"

namespace sartor {

// Pieces no larger than this (m, across the diagonal) are trim, such as buttons and buckles, and stay rigid.
inline constexpr float largest_trim = 0.08F;

// The triangles of a welded garment that are cloth in their own right, consistently wound. What is left out (linings,
// rims, trim, and pieces that lie flat on a larger one) can ride on them.
std::vector<Triangle> single_sheet(const Surface& garment);

// For each of the pieces that `labels` name, the box round its vertices.
std::vector<Box> piece_bounds(std::span<const Vec3> positions, std::span<const int> labels);

}  // namespace sartor
