// Linear algebra and the measure of skew on whole key tables, with keys or blends across the lanes.
#pragma once

#include "sartor/geometry/mesh.hpp"

namespace sartor {

// Each row of `out` is that row of `in` times a small dense matrix. Strides are multiples of block_size.
struct RowProductKernel {
  const float *in, *matrix;  // The matrix has `depth` rows, each `out_stride` long.
  float* out;
  int in_stride, out_stride, depth;
  bool adds;  // To what `out` holds.

  template <class Lane>
  void run_one(int row) const;
};

// A sparse matrix by rows.
struct SparseRows {
  const int *starts, *columns;
  const float* values;
};

// out = base_scales × base + scales × L in, for the Laplacian L of `links`. Taking differences first keeps the result
// accurate on slivers, whose weights are large.
struct LaplacianKernel {
  SparseRows links;
  const float *in, *scales, *base, *base_scales;
  float* out;
  int stride;

  template <class Lane>
  void run_one(int vertex) const;
};

// Multiplies block_size columns by R⁻¹ M R⁻¹ in place, where R = L D L' and M holds the areas.
struct SubstitutionKernel {
  SparseRows lower, upper;  // L and L' without their diagonals.
  const int* order;         // The vertex of each row.
  const float *inverse_diagonal, *areas;
  float* values;
  int rows;

  template <class Lane>
  void run(int first) const;
};

// A triangle as it was cut: its deformation's two columns are a × ab, and b × ab + c × ac.
struct CutTriangle {
  Triangle corners;
  float a, b, c, area;
};

// How far triangles are from similar to their cut, and the gradient of that, for one block of blends.
struct SkewKernel {
  const CutTriangle* triangles;
  const float *positions, *weights;
  float *gradient, *energies;
  int triangle_count, vertex_count, stride;

  template <class Lane>
  void run_one(int block) const;
};

}  // namespace sartor
