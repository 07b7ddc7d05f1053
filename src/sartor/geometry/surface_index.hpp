// Nearest points and rays on a surface that stands still. Safe to query from many threads.
#pragma once

#include <functional>
#include <memory>

#include "sartor/geometry/mesh.hpp"

namespace sartor {

struct SurfacePoint {
  int triangle = -1;
  Vec3 barycentric;
  Vec3 position;
  float distance = infinity;  // From the point asked about, or along the ray.

  explicit operator bool() const { return triangle >= 0; }
};

class SurfaceIndex {
 public:
  using Filter = std::function<bool(int triangle)>;

  explicit SurfaceIndex(Surface surface);

  const Surface& surface() const { return surface_; }
  // Among the triangles within `reach` that `accept` allows.
  SurfacePoint nearest(Vec3 point, float reach = infinity, const Filter& accept = {}) const;
  // The first hit, on either side of a triangle. `direction` has unit length.
  SurfacePoint cast(Vec3 origin, Vec3 direction, float reach = infinity) const;

 private:
  struct Tree;
  Surface surface_;
  std::shared_ptr<const Tree> tree_;
};

}  // namespace sartor
