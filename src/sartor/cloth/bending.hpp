// The cloth's resistance to bending: the quadratic model (Bergou et al. 2006), about each vertex's curvature at rest.
//
// A vertex's curvature is half the sum of length × fold over the edges that meet there, which is zero on any flat
// sheet, at its border too. Summing hinges at vertices reads a third of the memory that separate hinges do.
// Bending acts in every second substep, doubled.
#pragma once

#include "sartor/cloth/sparse.hpp"
#include "sartor/garment/cloth.hpp"

namespace sartor {

class Bending {
 public:
  Bending(const Cloth& cloth, float substep);

  // `probes` are positions lead() substeps ahead, which is what gives viscosity.
  void find_moments(const Buffer<Vec4>& probes);
  // gatherer() × moments() is the force on each vertex.
  SparseRows gatherer() const { return gatherer_.rows(); }
  const Vec4* moments() const { return moments_.data(); }
  const Vec4* normals() const { return normals_.data(); }
  float lead() const { return lead_; }
  // What must be added to k (N/m), beyond the membrane's own, to keep bending stable.
  float needed_stiffness() const { return needed_stiffness_; }

 private:
  int count_;
  SparseMatrix curvature_, gatherer_;
  Buffer<Vec4> plates_, moments_, normals_;
  float lead_ = 1, needed_stiffness_ = 0;
};

struct BendKernel {
  SparseRows curvature;  // Its rows are rings.
  // The curvature at rest, one over the area (negative at a sharp fold), the stiffness, and the most that a crease may
  // raise it to.
  const Vec4* plates;
  const Vec4* probes;
  Vec4 *moments, *normals;
  template <class Lane>
  SARTOR_INLINE void run(int first) const;
};

}  // namespace sartor
