#include "sartor/body/body.hpp"

#include "sartor/core/parallel.hpp"

namespace sartor {

const Part& main_part(const Body& body) {
  return *std::ranges::max_element(body.parts, {}, [](const Part& part) {
    return std::tuple(!part.binding, !part.influences.empty(), bounds(part.mesh.positions).size().y);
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

const ShapeKey* find_key(std::span<const ShapeKey> keys, const std::string& name) {
  const auto found = std::ranges::find(keys, name, &ShapeKey::name);
  return found == keys.end() ? nullptr : &*found;
}

KeyTable make_table(std::span<const Vec3> rest, std::span<const ShapeKey> keys, std::span<const std::string> names) {
  KeyTable table(rest, std::ssize(names));
  for (int index = 0; index < names.size(); ++index) {
    if (const ShapeKey* key = find_key(keys, names[index])) table.set_column(index + 1, key->positions);
  }
  return table;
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
