// Gives a garment's mesh the vertices and normals that cloth needs.
#pragma once

#include "sartor/geometry/mesh.hpp"

namespace sartor {

// Makes the faces smooth except at sharp creases, with a vertex repeated only where its UV, colour or normal differs.
// Stray vertices and collapsed faces go. Returns the old number of each vertex.
std::vector<int> shade_smooth(Mesh& mesh);

// As shade_smooth, but all vertices and faces keep their numbers, and those that creases need go after them.
std::vector<int> add_normals(Mesh& mesh);

}  // namespace sartor
