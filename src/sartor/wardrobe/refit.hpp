// Gives a dressed body new slider values or bone scales, fast enough for every frame of a character editor.
#pragma once

#include "sartor/body/body.hpp"

namespace sartor {

// The body must outlive it, and keep its parts and joints.
class Refitter {
 public:
  explicit Refitter(const Body& body);

  // The keys of all the body's parts, in the order that `set` takes them.
  const std::vector<std::string>& sliders() const { return sliders_; }

  // `bone_scales` are none, or one a joint along its own axes. Each scales that joint's flesh and moves its children,
  // which keep their size.
  void set(std::span<const float> sliders, std::span<const Vec3> bone_scales = {});

  // The new rest pose, which is also the pose that `positions` are in.
  const Pose& rest() const { return rest_; }
  std::vector<Vec3> positions(int part) const;

 private:
  const Body& body_;
  std::vector<std::string> sliders_;
  std::vector<std::vector<int>> part_sliders_;  // For each part and key of it.
  std::vector<Vec3> key_offsets_;               // For each slider and joint.
  std::vector<float> values_;
  Pose rest_;
  std::vector<Affine> scaled_from_plain_;  // For each joint; none if no bone is scaled.
};

}  // namespace sartor
