// Box modelling by code: a coarse cage of quads, grown loop by loop, then made smooth by subdivision.
#pragma once

#include "sartor/geometry/mesh.hpp"

namespace sartor::builtin {

using Quad = std::array<int, 4>;

// Vertices round an opening, in the direction that the quads beside it run.
using Loop = std::vector<int>;

struct Cage {
  std::vector<Vec3> positions;
  std::vector<Vec3> tags;  // One a vertex: anything that should be smoothed along with the positions.
  std::vector<Quad> quads;
};

Loop add_vertices(Cage& cage, std::span<const Vec3> positions, Vec3 tag);
// Joins an opening to a new loop of as many points, and returns that.
Loop extrude(Cage& cage, const Loop& from, std::span<const Vec3> positions, Vec3 tag);
// Closes an opening with a ladder of quads, whose first rung joins its first and last vertices.
void cap(Cage& cage, const Loop& loop);
// Adds the mirror image in x = 0, sharing the vertices that lie on that plane.
void mirror(Cage& cage);

// One step of Catmull and Clark's subdivision (1978). The cage must be closed.
Cage subdivide(const Cage& cage);
// Subdivision shrinks a regular loop of `count` points; drawing it this much larger makes up for that.
inline float oversize(int count) { return 3 / (2 + std::cos(2 * pi / count)); }
// Splits each quad along its shorter diagonal.
Surface triangulate(const Cage& cage);

}  // namespace sartor::builtin
