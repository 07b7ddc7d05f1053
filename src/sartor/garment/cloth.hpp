// A garment as the simulator takes it: an even single sheet, and what keeps it together and on the body.
#pragma once

#include "sartor/garment/fabric.hpp"
#include "sartor/geometry/mesh.hpp"

namespace sartor {

// How far cloth keeps off the skin, in m. Larger hides more poke-through but floats.
inline constexpr float skin_clearance = 0.004F;

// A stitch from a vertex to a point on another piece.
struct Tack {
  int vertex;
  int triangle;
  Vec3 barycentric;
};

// Where a vertex sits on the wearer's skin at rest.
struct Seat {
  int triangle = 0;
  Vec3 barycentric{1, 0, 0};
  float clearance = skin_clearance;  // m. More where an inner garment lies between.
  float hold = 0;  // 1 where the garment grips this place, as a waistband or strap does; 0 where it is free.
};

struct Cloth {
  Surface rest;
  std::vector<Seat> seats;  // One a vertex.
  std::vector<Tack> tacks;
  Fabric fabric;
};

// Adds another garment, to be simulated in the same system.
void append(Cloth& cloth, const Cloth& more);

}  // namespace sartor
