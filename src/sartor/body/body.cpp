#include "sartor/body/body.hpp"

#include "sartor/core/parallel.hpp"

namespace sartor {

const Part& main_part(const Body& body) {
  return *std::ranges::max_element(body.parts, {}, [](const Part& part) {
    return std::pair(!part.influences.empty(), bounds(part.mesh.positions).size().y);
  });
}

Box bounds(const Body& body) {
  Box box;
  for (const Part& part : body.parts) {
    for (const Vec3 position : part.mesh.positions) box.include(position);
  }
  return box;
}

std::vector<std::string> key_names(const Body& body) {
  std::vector<std::string> names;
  for (const Part& part : body.parts) {
    for (const ShapeKey& key : part.keys) {
      if (std::ranges::count(names, key.name) == 0) names.push_back(key.name);
    }
  }
  return names;
}

std::vector<Vec3> morphed_positions(const Part& part, std::span<const float> weights) {
  std::vector<Vec3> positions = part.mesh.positions;
  parallel_ranges(static_cast<int>(positions.size()), 2048, [&](int begin, int end) {
    for (int key = 0; key < part.keys.size(); ++key) {
      const float weight = weights.empty() ? part.keys[key].weight : weights[key];
      if (weight == 0) continue;
      for (int vertex = begin; vertex < end; ++vertex) positions[vertex] += part.keys[key].positions[vertex] * weight;
    }
  });
  return positions;
}

std::vector<std::vector<Vec3>> posed_positions(const Body& body, const Clip& clip, float time) {
  std::vector<std::vector<float>> weights(body.parts.size());
  for (const Channel& channel : clip.channels) {
    if (channel.property == Property::key_weights) weights[channel.target] = sample(channel, time);
  }
  const std::vector<Affine> matrices = skinning_matrices(body.skeleton, sample_pose(clip, body.skeleton, time));
  std::vector<std::vector<Vec3>> posed(body.parts.size());
  for (int index = 0; index < posed.size(); ++index) {
    const Part& part = body.parts[index];
    posed[index] = morphed_positions(part, weights[index]);
    if (!part.influences.empty()) posed[index] = skin(posed[index], part.influences, matrices);
  }
  return posed;
}

}  // namespace sartor
