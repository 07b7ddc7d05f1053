// Nearest points and rays on a surface in any blend of its shape keys, with no rebuilding between blends.
//
// Each node bounds 16 children at rest, and for each key the least and greatest offset within them. A query adds up
// the keys of its blend as it goes, so it costs about as much as one on a surface that stands still.
#pragma once

#include "sartor/geometry/key_table.hpp"

namespace sartor {

struct TreeHit {
  int triangle = -1;
  Vec3 barycentric;
  Vec3 position;
  Vec3 face_normal;
  float distance = infinity;  // From the point asked about, or along the ray.

  explicit operator bool() const { return triangle >= 0; }
};

// Safe to query from many threads.
class BlendTree {
 public:
  BlendTree() = default;
  explicit BlendTree(const KeyedSurface& surface);

  // Of triangles that are equally near, the one that faces the point most squarely, so that its side can be told.
  TreeHit nearest(Vec3 point, const Blend& blend = {}, float reach = infinity) const;
  // The first hit, on either side of a triangle. `direction` has unit length.
  TreeHit cast(Vec3 origin, Vec3 direction, const Blend& blend = {}, float reach = infinity) const;

  // Level 0 has the corners of 16 triangles in each block, and each level above it the boxes of 16 blocks below.
  struct Level {
    int width = 0;              // Floats in a block: 16 for each coordinate.
    std::vector<int> blocks;    // For each node and column. Keys that do not move a node share block 0, of zeros.
    Buffer<float> coordinates;  // By block, coordinate and child.
  };

  // A ray if it has a direction.
  struct Query {
    const BlendTree* tree;
    const Blend* blend;
    Vec3 point, direction;
    float reach;
    TreeHit* hit;

    template <class Lane>
    void run_one(int /*unused*/) const;
  };

 private:
  TreeHit search(Vec3 point, Vec3 direction, const Blend& blend, float reach) const;

  int columns_ = 0;
  std::vector<int> order_;  // The triangle in each place of level 0.
  std::vector<Level> levels_;
};

}  // namespace sartor
