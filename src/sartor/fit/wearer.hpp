// A body standing still to be dressed: its skin, and the garments that it has on so far.
#pragma once

#include "sartor/body/skin_surface.hpp"
#include "sartor/geometry/surface_index.hpp"

namespace sartor {

// The skin nearest to some point.
struct SkinSpot : SurfacePoint {
  Vec3 normal;
  float gap = 0;  // m. Negative where the point is inside the body.
};

class Wearer {
 public:
  explicit Wearer(Skin skin);

  const Skin& skin() const { return skin_; }
  const std::vector<Vec3>& normals() const { return normals_; }

  // Skin that lies inside other skin, as where segments or limbs overlap, does not count.
  SkinSpot locate(Vec3 point) const;
  std::vector<SkinSpot> locate(std::span<const Vec3> points) const;
  // How far the next garment should keep from this spot: `margin` beyond what is already worn there.
  float clearance(const SkinSpot& spot, float margin) const;
  // The distance from a spot straight out to other skin, as across an armpit; infinity if that is over `reach`.
  float room(const SkinSpot& spot, float reach) const;

  void put_on(Surface garment) { garments_.emplace_back(std::move(garment)); }

 private:
  Skin skin_;
  SurfaceIndex index_;
  std::vector<Vec3> normals_;
  std::vector<char> buried_;
  std::vector<SurfaceIndex> garments_;
};

}  // namespace sartor
