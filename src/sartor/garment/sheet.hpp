// Finds the one layer of cloth in a garment as artists model it: solidified, double-sided, with patches and buttons.
#pragma once

#include "sartor/geometry/mesh.hpp"

namespace sartor {

// The triangles of a welded garment that are cloth in their own right, consistently wound. What is left out (linings,
// rims, trim, and pieces that lie flat on a larger one) can ride on them.
std::vector<Triangle> single_sheet(const Surface& garment);

// For each of the pieces that `labels` name, whether it is trim, which stays rigid: a button, or a buckle.
std::vector<bool> find_trim(const Surface& garment, std::span<const int> labels);

// For each of the pieces that `labels` name, the box round its vertices.
std::vector<Box> piece_bounds(std::span<const Vec3> positions, std::span<const int> labels);

}  // namespace sartor
