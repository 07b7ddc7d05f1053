// A wearer as a dressmaker sees one: a trunk with a tape drawn taut round it, and a few landmarks.
#pragma once

#include "sartor/body/body.hpp"

namespace sartor::builtin {

inline constexpr float ease = 0.007F;  // m between the skin and fitted cloth.

// Angles run from the front, at 0, toward the wearer's left.
inline Vec3 heading_at(float angle) { return {std::sin(angle), 0, std::cos(angle)}; }

class DressForm {
 public:
  // Throws unless the wearer has a humanoid rig that stands upright, with skin on it.
  explicit DressForm(const Body& wearer);

  // Heights, in m.
  float shoulder() const { return shoulder_; }
  float waist() const { return waist_; }
  float hip() const { return hip_; }
  float knee() const { return knee_; }
  // From the centre line to a shoulder joint.
  float half_shoulders() const { return half_shoulders_; }

  // From the upright axis to fitted cloth. Below the waist, cloth hangs straight from the widest place above it.
  float radius(float angle, float height) const;
  Vec3 point(float angle, float height) const {
    return axis_ + heading_at(angle) * radius(angle, height) + Vec3{0, height, 0};
  }
  // Where a strap between two points runs over the shoulder, as a dense line.
  std::vector<Vec3> over_shoulder(Vec3 front, Vec3 back) const;

 private:
  Surface trunk_, below_head_;
  Vec3 axis_;
  float shoulder_, waist_, hip_, knee_, half_shoulders_;
  std::vector<std::vector<float>> radii_;  // At even heights from knee to shoulder, and even angles.
};

}  // namespace sartor::builtin
