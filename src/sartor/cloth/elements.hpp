// The cloth's inner forces: stretch in triangles, bending across edges, and tacks between pieces.
//
// Each element writes its force to a place of its own, and vertices then gather theirs through a sparse matrix, so no
// two threads add to one number and every run gives the same bits. Forces are explicit. They stay stable because no
// element lets itself be stiffer than the least k of its corners, k being what the implicit step's matrix allows for.
#pragma once

#include "sartor/cloth/normals.hpp"
#include "sartor/garment/cloth.hpp"
#include "sartor/geometry/laplacian.hpp"

namespace sartor {

// In all three kernels, `probes` are positions a little ahead of the present, which damps, with k as fourth component.
struct StretchKernel {
  std::array<const int*, 3> corners;
  const Vec4* grains;  // The warp and weft directions as blends of the two edges from corner 0.
  const float* areas;
  Fabric fabric;
  const Vec4* probes;
  std::array<Vec4*, 3> forces;  // On each corner; and the k that the triangle will soon need.
  template <class Lane>
  SARTOR_INLINE void run(int first) const;
};

struct BendKernel {
  std::array<const int*, 4> corners;  // The edge's ends, then the two wings.
  const Vec4*
      stencils;  // Weights of corners 1 to 3, relative to corner 0, whose sum is the fold; and the fold at rest.
  const float* stiffnesses;
  const float* limits;  // The most stiffness that each unit of k keeps stable.
  const Vec4* probes;
  Vec4* moments;
  template <class Lane>
  SARTOR_INLINE void run(int first) const;
};

struct TackKernel {
  std::array<const int*, 4> corners;  // The vertex, then the triangle that it is tacked to.
  const Vec4* places;                 // Barycentric coordinates, and the height over the triangle at rest.
  const Vec4* probes;
  Vec4* forces;
  template <class Lane>
  SARTOR_INLINE void run(int first) const;
};

// A tack's stiffness as a share of k.
inline constexpr float tack_share = 0.25F;

// Triangles and tacks, whose forces are found in every substep.
class Membrane {
 public:
  explicit Membrane(const Cloth& cloth);

  void find_forces(const Buffer<Vec4>& probes);
  // gatherer() × forces() is the force on each vertex, with the sum of the k that its triangles ask for.
  SparseRows gatherer() const { return gatherer_.rows(); }
  const Vec4* forces() const { return forces_.data(); }

 private:
  Fabric fabric_;
  Corners<3> triangles_;
  Corners<4> tacks_;
  Buffer<Vec4> grains_, tack_places_, forces_;
  Buffer<float> areas_;
  SparseMatrix gatherer_;
};

// The graph whose Laplacian, scaled by k, bounds the Membrane's stiffness.
std::vector<Link> membrane_links(const Cloth& cloth);

// Quadratic hinges (Bergou et al. 2006) that remember their rest angle. They act in every second substep, doubled.
class Hinges {
 public:
  Hinges(const Cloth& cloth, float substep);

  void find_moments(const Buffer<Vec4>& probes);
  SparseRows gatherer() const { return gatherer_.rows(); }
  const Vec4* moments() const { return moments_.data(); }
  // The k (N/m) that lets an ordinary hinge of this mesh have its full stiffness.
  float needed_stiffness() const { return needed_stiffness_; }

 private:
  Corners<4> corners_;
  Buffer<Vec4> stencils_, moments_;
  Buffer<float> stiffnesses_, limits_;
  SparseMatrix gatherer_;
  float needed_stiffness_ = 0;
};

}  // namespace sartor
