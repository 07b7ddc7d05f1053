// The forces within the cloth's plane: stretch and shear in triangles, and tacks between pieces.
//
// Each element writes its forces to places of its own, and vertices then gather theirs, so no two threads add to one
// number and every run gives the same bits. Forces are explicit. They stay stable because no element lets itself be
// stiffer than the least k of its corners, k being what the implicit step's matrix allows for.
#pragma once

#include "sartor/cloth/sparse.hpp"
#include "sartor/garment/cloth.hpp"
#include "sartor/geometry/laplacian.hpp"

namespace sartor {

// A tack's stiffness as a share of k.
inline constexpr float tack_share = 0.25F;

// Vertices are taken in tiles, each with its own copy of the elements that touch it. A tile's forces can then be found
// and gathered in one go, without leaving the cache.
class Membrane {
 public:
  static constexpr int tile_size = 512;

  explicit Membrane(const Cloth& cloth);

  // How many places find_forces needs.
  int force_count() const { return force_count_; }
  void find_forces(int tile, const Buffer<Vec4>& probes, Vec4* forces) const;
  // The forces in a row add up to that on its vertex, with the sum of the k that its triangles ask for.
  SparseRows gatherer() const { return gatherer_.rows(); }

 private:
  // One array for each corner, and one of what else an element needs. Each tile's run is padded with inert elements.
  template <int n>
  struct Elements {
    std::array<Buffer<Place>, n> corners;
    Buffer<Vec4> shapes;
    std::vector<int> starts{0};

    int size() const { return static_cast<int>(shapes.size()); }
    int size_of(int tile) const { return starts[tile + 1] - starts[tile]; }
    void add(const std::array<int, n>& vertices, Vec4 shape);
    void end_tile();
    std::array<const Place*, n> corners_of(int tile) const;
  };

  Fabric fabric_;
  Elements<3> triangles_;
  Elements<4> tacks_;
  SparseMatrix gatherer_;
  int force_count_ = 0;
};

// The graph whose Laplacian, scaled by k, bounds the Membrane's stiffness.
std::vector<Link> membrane_links(const Cloth& cloth);

// In both kernels, `probes` are positions a little ahead of the present, which damps, with k as fourth component.
// The forces on an element's corners go `apart` places from each other.
struct StretchKernel {
  std::array<const Place*, 3> corners;
  const Vec4* grains;  // The warp and weft directions as blends of the two edges from corner 0.
  Fabric fabric;
  const Vec4* probes;
  Vec4* forces;  // And the k that the triangle will soon need.
  int apart;
  template <class Lane>
  SARTOR_INLINE void run(int first) const;
};

struct TackKernel {
  std::array<const Place*, 4> corners;  // The vertex, then the triangle that it is tacked to.
  const Vec4* places;                   // Barycentric coordinates, and the height over the triangle at rest.
  const Vec4* probes;
  Vec4* forces;
  int apart;
  template <class Lane>
  SARTOR_INLINE void run(int first) const;
};

}  // namespace sartor
