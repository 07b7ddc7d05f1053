// Changes to a part that keep its mesh, keys, weights and hidden faces in step.
#pragma once

#include <functional>

#include "sartor/body/body.hpp"

namespace sartor {

// Moves the mesh and its keys.
void transform_part(Part& part, const Affine& map);
// The same with a map for each vertex, as skinning blends them.
void pose_part(Part& part, std::span<const Influences> influences, std::span<const Affine> matrices);
// Adds the vertices and triangles of `more`. An attribute that only one of them has is filled in for the other.
void append_part(Part& part, Part more);
// The keys of these vertices.
std::vector<ShapeKey> pick_keys(std::span<const ShapeKey> keys, std::span<const int> vertices);
// For a part whose mesh has new vertices: gives each the weights, keys and perch of the old one that it came from.
void pick_vertex_data(Part& part, std::span<const int> sources);

// Returns the old number of each vertex that is left.
std::vector<int> drop_unused_vertices(Part& part);

void hide_faces(Part& part, const std::function<bool(Triangle)>& is_covered);
// Puts them all back.
void show_faces(Part& part);

}  // namespace sartor
