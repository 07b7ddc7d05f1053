// Works out the units and axes of a garment's file from the body that it is meant for.
#pragma once

#include <optional>

#include "sartor/core/progress.hpp"
#include "sartor/wardrobe/garment.hpp"

namespace sartor {

struct Unit {
  const char* name;
  float metres;
};

inline constexpr std::array<Unit, 6> units{
    {{"m", 1}, {"cm", 0.01F}, {"mm", 0.001F}, {"dm", 0.1F}, {"in", 0.0254F}, {"ft", 0.3048F}}};

enum class UpAxis { y, z };

struct Placement {
  Unit unit = units[0];
  UpAxis up = UpAxis::y;
  bool backwards = false;     // It faces -Z once it is upright.
  bool cuts_through = false;  // Even so, parts of it lie deep in the body.
};

// What the user has settled.
struct PlacementHints {
  std::optional<Unit> unit;
  std::optional<UpAxis> up;
};

// The plainest reading of the file, unless another puts the garment on the body plainly better.
// Throws if none puts it there.
Placement find_placement(const Surface& garment, const Wearer& wearer, const PlacementHints& hints = {},
                         bool is_oversized = false);

Affine world_from_file(const Placement& placement);

// Finds the garment's placement, moves it there, and notes what was changed.
void place(Garment& garment, const Wearer& wearer, const PlacementHints& hints, bool is_oversized,
           const Progress& progress);

}  // namespace sartor
