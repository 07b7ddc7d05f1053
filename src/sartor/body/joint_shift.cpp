#include "sartor/body/joint_shift.hpp"

#include "sartor/body/joint_tree.hpp"
#include "sartor/core/parallel.hpp"
#include "sartor/geometry/affine_fit.hpp"

namespace sartor {
namespace {

// All in metres.
constexpr float joint_radius = 0.04F, seam_radius = 0.001F;
constexpr float swelling = 0.01F;  // Skin that strays this far from plain growth says little about the joint under it.
constexpr float bone_stiffness = 0.15F;

// Moving least squares over the skin.
struct Field {
  const Surface& skin;
  std::span<const Vec3> offsets;
  std::vector<float> areas = vertex_areas(skin);

  std::vector<float> weights_near(Vec3 point, float radius) const {
    std::vector<float> weights(areas.size());
    float sum = 1e-37F;
    for (int vertex = 0; vertex < areas.size(); ++vertex) {
      const float nearness = 1 / (length_squared(skin.positions[vertex] - point) + radius * radius);
      sum += weights[vertex] = areas[vertex] * nearness * nearness * nearness;
    }
    for (float& weight : weights) weight /= sum;
    return weights;
  }

  // The value at `point` of the affine map that fits the offsets best.
  Vec3 at(Vec3 point, std::span<const float> weights) const {
    return fit_affine(skin.positions, offsets, weights) * point;
  }
};

// What the skin round a joint says of it, and how far to trust that along each axis.
struct Estimate {
  Vec3 shift, trust;
};

Estimate estimate(const Field& field, Vec3 joint, float growth) {
  const std::vector<float> weights = field.weights_near(joint, joint_radius);
  Estimate result{field.at(joint, weights)};
  Vec3 variance;
  for (int vertex = 0; vertex < weights.size(); ++vertex) {
    const Vec3 stray = field.offsets[vertex] - result.shift - (field.skin.positions[vertex] - joint) * growth;
    variance += stray * stray * weights[vertex];
  }
  for (int axis = 0; axis < 3; ++axis)
    result.trust[axis] = std::pow(variance[axis] / (swelling * swelling) + 0.01F, -2.0F);
  return result;
}

float growth_of(const Surface& skin, std::span<const Vec3> offsets) {
  Box moved;
  for (int vertex = 0; vertex < offsets.size(); ++vertex) moved.include(skin.positions[vertex] + offsets[vertex]);
  return moved.size().y / std::max(bounds(skin.positions).size().y, 1e-6F) - 1;
}

}  // namespace

// Least squares between the estimates and springs along the bones, solved exactly by one pass up the tree and one down.
std::vector<Vec3> joint_shifts(const Skeleton& skeleton, const Surface& skin, std::span<const Vec3> offsets) {
  const Field field{skin, offsets};
  const float growth = growth_of(skin, offsets);
  const std::vector<Vec3> places = joint_positions(skeleton, rest_pose(skeleton));
  std::vector<Estimate> estimates(places.size());
  parallel_for(std::ssize(places), 1, [&](int joint) { estimates[joint] = estimate(field, places[joint], growth); });

  const auto bone = [&](int joint) { return places[joint] - places[skeleton[joint].parent]; };
  const auto spring = [&](int joint) { return bone_stiffness / (length(bone(joint)) + 0.02F); };
  const auto hear = [](Estimate& listener, int axis, float shift, float trust) {
    listener.trust[axis] += trust;
    listener.shift[axis] = mix(listener.shift[axis], shift, trust / listener.trust[axis]);
  };
  for (int joint = std::ssize(places) - 1; joint >= 0; --joint) {
    for (int axis = 0; axis < 3 && skeleton[joint].parent >= 0; ++axis) {
      hear(estimates[skeleton[joint].parent], axis, estimates[joint].shift[axis] - growth * bone(joint)[axis],
           1 / (1 / estimates[joint].trust[axis] + 1 / spring(joint)));
    }
  }
  std::vector<Vec3> shifts(places.size());
  for (int joint = 0; joint < places.size(); ++joint) {
    for (int axis = 0; axis < 3 && skeleton[joint].parent >= 0; ++axis) {
      hear(estimates[joint], axis, shifts[skeleton[joint].parent][axis] + growth * bone(joint)[axis], spring(joint));
    }
    shifts[joint] = estimates[joint].shift;
  }
  return shifts;
}

std::vector<Vec3> carried_offsets(std::span<const Vec3> points, const Surface& skin, std::span<const Vec3> offsets) {
  const Field field{skin, offsets};
  std::vector<Vec3> carried(points.size());
  parallel_for(std::ssize(points), 16, [&](int index) {
    carried[index] = field.at(points[index], field.weights_near(points[index], seam_radius));
  });
  return carried;
}

}  // namespace sartor
