// A body's skin, standing still to be dressed.
#pragma once

#include "sartor/body/skin_surface.hpp"
#include "sartor/geometry/blend_tree.hpp"

namespace sartor {

// The skin nearest to some point.
struct SkinSpot : TreeHit {
  Vec3 normal;    // Smooth.
  float gap = 0;  // m. Negative where the point is inside the body.
};

class Wearer {
 public:
  explicit Wearer(Skin skin);

  const Skin& skin() const { return skin_; }
  const std::vector<Vec3>& normals() const { return normals_; }
  // Whether a triangle lies inside other skin, as where segments or limbs overlap.
  bool is_buried(int triangle) const { return buried_[triangle] != 0; }
  // Whether all of it lies inside a separate piece of the body, which no key will change.
  bool is_inside_another_piece(int triangle) const { return buried_[triangle] == 2; }

  // Buried skin does not count.
  SkinSpot locate(Vec3 point) const;
  std::vector<SkinSpot> locate(std::span<const Vec3> points) const;
  // The skin's vertex that has most say at a spot.
  int vertex_at(const TreeHit& spot) const;
  // That of the nearest skin, buried or not; -1 if there is none within `reach`.
  int nearest_vertex(Vec3 point, float reach) const;
  // The first skin that a ray meets.
  TreeHit cast(Vec3 origin, Vec3 direction, float reach = infinity) const {
    return all_.cast(origin, direction, {}, reach);
  }
  // How far it is from a point inside the body to its outside, along a ray; infinity for a point that is outside.
  float depth(Vec3 origin, Vec3 direction) const;
  // The distance from a spot straight out to other skin, as across an armpit; infinity if that is over `reach`.
  float room(const SkinSpot& spot, float reach) const;

 private:
  Skin skin_;
  BlendTree all_, exposed_;
  std::vector<Vec3> normals_;
  std::vector<char> buried_;
  std::vector<int> exposed_triangles_;
};

}  // namespace sartor
