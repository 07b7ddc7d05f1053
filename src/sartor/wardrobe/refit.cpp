#include "sartor/wardrobe/refit.hpp"

#include "sartor/core/error.hpp"

namespace sartor {

Refitter::Refitter(const Body& body) : body_(body), sliders_(key_names(body)) {
  std::vector<float> defaults(sliders_.size());
  for (const Part& part : body.parts) {
    std::vector<int>& own = part_sliders_.emplace_back();
    for (const ShapeKey& key : part.keys)
      defaults[own.emplace_back(std::ranges::find(sliders_, key.name) - sliders_.begin())] = key.weight;
  }
  for (const std::string& name : sliders_) {
    for (const Joint& joint : body.skeleton)
      key_offsets_.push_back(joint.key_offsets.contains(name) ? joint.key_offsets.at(name) : Vec3{});
  }
  set(defaults);
}

void Refitter::set(std::span<const float> sliders, std::span<const Vec3> bone_scales) {
  const Skeleton& skeleton = body_.skeleton;
  if (sliders.size() != sliders_.size())
    throw Error("{} values were given for {} sliders", sliders.size(), sliders_.size());
  if (!bone_scales.empty() && bone_scales.size() != skeleton.size())
    throw Error("{} scales were given for {} joints", bone_scales.size(), skeleton.size());

  values_.assign(sliders.begin(), sliders.end());
  rest_ = rest_pose(skeleton);
  for (int slider = 0; slider < sliders.size(); ++slider) {
    for (int joint = 0; joint < rest_.size() && sliders[slider] != 0; ++joint)
      rest_[joint].translation += key_offsets_[slider * rest_.size() + joint] * sliders[slider];
  }
  scaled_from_plain_.clear();
  if (bone_scales.empty()) return;

  const std::vector<Affine> plain = world_from_joints(skeleton, rest_);
  for (int joint = 0; joint < rest_.size(); ++joint) {
    if (skeleton[joint].parent >= 0)
      rest_[joint].translation = rest_[joint].translation * bone_scales[skeleton[joint].parent];
  }
  scaled_from_plain_ = world_from_joints(skeleton, rest_);
  for (int joint = 0; joint < rest_.size(); ++joint)
    scaled_from_plain_[joint] =
        scaled_from_plain_[joint] * to_affine({.scale = bone_scales[joint]}) * inverse(plain[joint]);
}

std::vector<Vec3> Refitter::positions(int part) const {
  std::vector<float> weights;
  for (const int slider : part_sliders_.at(part)) weights.push_back(values_[slider]);
  const Part& source = body_.parts[part];
  std::vector<Vec3> positions = morphed_positions(source, weights);
  return scaled_from_plain_.empty() || source.influences.empty()
             ? positions
             : skin(positions, source.influences, scaled_from_plain_);
}

}  // namespace sartor
