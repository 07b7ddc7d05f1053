// Measures how well garments sit on a body, in any shape and pose.
#pragma once

#include "sartor/body/skin_surface.hpp"
#include "sartor/geometry/topology.hpp"

namespace sartor {

struct Quality {
  float poke_share = 0;         // Of the cloth's area, more than 0.5 mm under skin that can be seen from outside.
  float poke_depth = 0;         // m, of the deepest such point.
  Vec3 poke_place;              // Of the skin over it.
  float layer_crossing = 0;     // m along which one garment can be seen to pass through another.
  float self_crossing = 0;      // m along which a garment passes through itself.
  float skew = 1;               // Larger over smaller stretch against the rest shape, at the 95th percentile by area.
  float gap = 0, near_gap = 0;  // m from cloth to skin: the median, and the lower quartile.
  std::vector<Vec3> faults;     // Points where skin shows through or layers cross.
};

class QualityGauge {
 public:
  // `garments` are parts of the body. Hidden faces count for nothing.
  QualityGauge(const Body& body, std::vector<int> garments, Skin skin);

  // Takes the vertices of every part.
  Quality measure(std::span<const std::vector<Vec3>> parts) const;

 private:
  struct Sight;

  void measure_poke(const Surface& cloth, const Sight& sight, Quality& quality) const;
  void measure_crossings(const Surface& cloth, const Sight& sight, Quality& quality) const;
  float measure_skew(const Surface& cloth) const;

  std::vector<int> garments_;
  Skin skin_;
  std::vector<bool> is_shown_;  // For each triangle of the skin.
  Surface rest_;                // Of all the garments, each welded.
  Edges edges_;
  std::vector<std::array<int, 2>> sources_;  // For each of those vertices, its part and its number there.
};

}  // namespace sartor
