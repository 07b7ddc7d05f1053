// Garments as panels of flat cloth, each knowing both how it lies on the table and where it goes on the wearer.
#pragma once

#include <functional>
#include <string>

#include "sartor/geometry/mesh.hpp"

namespace sartor::builtin {

inline constexpr float stitch_length = 0.012F;  // m between vertices.

// Points across a panel, from left to right as seen from outside.
using Row = std::vector<Vec3>;

struct Panel {
  std::string name;
  Surface wrapped;             // Round the wearer.
  std::vector<Vec2> flat;      // m, one a vertex, seen from outside. The warp runs along y, which points down.
  std::vector<int> outline;    // Its boundary's vertices, anticlockwise from the bottom left.
  std::vector<int> materials;  // One a triangle.
};

// Two runs of outline vertices, sewn first to first and last to last.
struct Seam {
  std::array<int, 2> panels;
  std::array<std::vector<int>, 2> vertices;
};

struct Pattern {
  std::vector<Panel> panels;
  std::vector<Seam> seams;
};

float length_of(std::span<const Vec3> line);
inline int stitches_in(float length) { return std::max(1, int(std::lround(length / stitch_length))); }
// Evenly spaced points along a line, with exactly its ends.
Row divide(std::span<const Vec3> line, int stitches);
// A row along a curve from 0 to 1, with a point at its middle, where a neckline has its notch.
Row trace(const std::function<Vec3(float)>& curve);

// The panel that wraps through `rows`, which run from the bottom up, with the least stretch.
// `material_above` gives the material between a row and the next.
Panel cut_panel(std::string name, const std::vector<Row>& rows, const std::function<int(int row)>& material_above);
// Sews panels wherever their outlines meet.
Pattern sew(std::vector<Panel> panels);
// The UVs are the flat panels, in units of the print's repeat (m). Normals are smooth across seams.
Mesh make_mesh(const Pattern& pattern, float repeat);

}  // namespace sartor::builtin
