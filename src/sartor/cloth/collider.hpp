// The wearer's skin as it moves through one step, arranged so that kernels can find its nearest point.
//
// A search is coarse, then exact: it finds the nearest of some seeds spread evenly over the skin, through two levels
// of bounding spheres, and walks from that seed's triangle to the nearest one. Its cost does not depend on how finely
// the body is meshed. Arms are searched apart from the rest, because cloth gets caught between the two.
#pragma once

#include "sartor/body/skin_surface.hpp"
#include "sartor/cloth/rings.hpp"

namespace sartor {

// Seeds in a patch, and patches in a cluster.
inline constexpr int branching = 16;

struct ColliderView {
  const Vec4 *corners, *neighbours;  // For each triangle its vertices, and the triangle opposite each, as floats.
  const Vec4 *positions, *normals;   // At the start of the step.
  const Vec4 *next_positions, *next_normals;
  const Vec4* seeds;                 // Position, triangle.
  const Vec4 *patches, *clusters;    // Centre, radius.
  int trunk_clusters, all_clusters;  // The trunk's come first, and then the arms'.
};

struct Seed {
  int triangle;
  Triangle corners;
  Vec3 barycentric;
};

class Collider {
 public:
  explicit Collider(const Skin& skin);

  // New rest positions, for a skin whose shape keys are animated.
  void reshape(std::span<const Vec3> rest) { rest_.assign(rest.begin(), rest.end()); }
  // The end of the last step becomes the start of this one, which ends with the skin posed by `matrices`.
  void advance(std::span<const Affine> matrices);
  ColliderView view() const;

 private:
  Buffer<Vec3> rest_;
  Buffer<Influences> influences_;
  Buffer<Vec4> corners_, neighbours_;
  Buffer<Vec4> positions_, normals_, next_positions_, next_normals_;
  SparseMatrix rings_;
  Buffer<Seed> seed_places_;
  Buffer<Vec4> seeds_, patches_, clusters_;
  int trunk_clusters_ = 0;
};

struct PoseKernel {
  const Vec3* rest;
  const Influences* influences;
  const Affine* matrices;
  Vec4* posed;
  SARTOR_INLINE void run(int vertex) const;
};

struct SkinNormalKernel {
  SparseRows rings;
  const Vec4* positions;
  Vec4* normals;
  template <class Lane>
  SARTOR_INLINE void run(int first) const;
};

struct PatchKernel {
  const Seed* places;
  const Vec4* positions;
  Vec4 *seeds, *patches;
  SARTOR_INLINE void run(int patch) const;
};

struct ClusterKernel {
  const Vec4* patches;
  Vec4* clusters;
  SARTOR_INLINE void run(int cluster) const;
};

}  // namespace sartor
