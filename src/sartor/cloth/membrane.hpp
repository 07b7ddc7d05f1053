// The forces within the cloth's plane: stretch and shear in triangles, and tacks between pieces.
//
// Each element writes its force to a place of its own, and vertices then gather theirs through a sparse matrix, so no
// two threads add to one number and every run gives the same bits. Forces are explicit. They stay stable because no
// element lets itself be stiffer than the least k of its corners, k being what the implicit step's matrix allows for.
#pragma once

#include "sartor/cloth/sparse.hpp"
#include "sartor/garment/cloth.hpp"
#include "sartor/geometry/laplacian.hpp"

namespace sartor {

// The corners of many elements, one padded array for each corner. Padding repeats the last element.
template <std::size_t n>
struct Corners {
  int count = 0;
  std::array<Buffer<Place>, n> vertices;

  explicit Corners(const std::vector<std::array<int, n>>& elements) : count(static_cast<int>(elements.size())) {
    for (int k = 0; k < n; ++k) {
      vertices[k].resize(padded(count));
      for (int element = 0; element < padded(count); ++element)
        vertices[k][element] = Place(elements[std::min(element, count - 1)][k]);
    }
  }

  std::array<const Place*, n> view() const {
    std::array<const Place*, n> pointers;
    for (int k = 0; k < n; ++k) pointers[k] = vertices[k].data();
    return pointers;
  }
};

// In both kernels, `probes` are positions a little ahead of the present, which damps, with k as fourth component.
struct StretchKernel {
  std::array<const Place*, 3> corners;
  const Vec4* grains;  // The warp and weft directions as blends of the two edges from corner 0.
  const float* areas;
  Fabric fabric;
  const Vec4* probes;
  std::array<Vec4*, 3> forces;  // On each corner; and the k that the triangle will soon need.
  template <class Lane>
  SARTOR_INLINE void run(int first) const;
};

struct TackKernel {
  std::array<const Place*, 4> corners;  // The vertex, then the triangle that it is tacked to.
  const Vec4* places;                   // Barycentric coordinates, and the height over the triangle at rest.
  const Vec4* probes;
  std::array<Vec4*, 4> forces;
  template <class Lane>
  SARTOR_INLINE void run(int first) const;
};

// A tack's stiffness as a share of k.
inline constexpr float tack_share = 0.25F;

class Membrane {
 public:
  explicit Membrane(const Cloth& cloth);

  void find_forces(const Buffer<Vec4>& probes);
  // The forces() in a row of gatherer() add up to that on its vertex, with the sum of the k that its triangles ask for.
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

}  // namespace sartor
