#include "sartor/body/shape.hpp"

#include <fmt/ranges.h>

#include "sartor/body/humanoid.hpp"
#include "sartor/body/joint_shift.hpp"
#include "sartor/body/normal_follower.hpp"
#include "sartor/core/error.hpp"

namespace sartor {
namespace {

constexpr float heaviest_weight = 10;

bool is_tangent(const Channel& channel, int value) {
  return channel.interpolation == Interpolation::cubic &&
         value * 3LL * channel.times.size() / channel.values.size() % 3 != 1;
}

// Once the file's own weights are baked in, clips count from them.
void rebase_key_channels(Body& body) {
  for (Clip& clip : body.clips) {
    for (Channel& channel : clip.channels) {
      if (channel.property != Property::key_weights) continue;
      const std::vector<ShapeKey>& keys = body.parts[channel.target].keys;
      for (int at = 0; at < channel.values.size(); ++at) {
        if (!is_tangent(channel, at)) channel.values[at] -= keys[at % keys.size()].weight;
      }
    }
  }
}

// The body's own parts that have a key, as one surface.
struct Moving {
  Surface skin;
  std::vector<Vec3> offsets;
};

Moving moved_by(const Body& body, const std::string& name) {
  Moving moving;
  for (const Part& part : body.parts) {
    const ShapeKey* key = find_key(part.keys, name);
    if (key == nullptr || part.binding) continue;
    Surface whole = part.mesh;
    std::ranges::copy(part.hidden.triangles, std::back_inserter(whole.triangles));
    append(moving.skin, whole);
    moving.offsets.insert(moving.offsets.end(), key->positions.begin(), key->positions.end());
  }
  return moving;
}

bool states(const Skeleton& skeleton, const std::string& key) {
  return std::ranges::any_of(skeleton, [&](const Joint& joint) { return joint.key_offsets.contains(key); });
}

// Adds what one key does to each part's positions and to the joints. Only a key of the main part is one of the
// whole figure; others, such as a smile, move nothing but their own parts.
void add_key(const Body& body, const std::string& name, float weight, std::vector<std::vector<Vec3>>& positions,
             std::vector<Vec3>& shifts) {
  const auto add = [](std::vector<Vec3>& to, const std::vector<Vec3>& offsets, float amount) {
    for (int index = 0; index < to.size(); ++index) to[index] += offsets[index] * amount;
  };
  for (int index = 0; index < body.parts.size(); ++index) {
    if (const ShapeKey* key = find_key(body.parts[index].keys, name))
      add(positions[index], key->positions, weight - key->weight);
  }
  const Part& main = main_part(body);
  const ShapeKey* main_key = find_key(main.keys, name);
  if (main_key == nullptr || weight == main_key->weight) return;

  const float change = weight - main_key->weight;
  const auto [skin, offsets] = moved_by(body, name);
  add(shifts,
      states(body.skeleton, name) ? world_shifts(body.skeleton, name) : joint_shifts(body.skeleton, skin, offsets),
      change);
  for (int index = 0; index < body.parts.size(); ++index) {
    const Part& part = body.parts[index];
    if (find_key(part.keys, name) != nullptr || is_prop(part, main) || part.binding) continue;
    add(positions[index], carried_offsets(part.mesh.positions, skin, offsets), change);
  }
}

// What each joint's shift in the world adds to its translation.
std::vector<Vec3> local_offsets(const Skeleton& skeleton, std::span<const Vec3> shifts) {
  const std::vector<Affine> world = world_from_joints(skeleton, rest_pose(skeleton));
  std::vector<Vec3> offsets(shifts.begin(), shifts.end());
  for (int joint = 0; joint < skeleton.size(); ++joint) {
    const int parent = skeleton[joint].parent;
    if (parent >= 0) offsets[joint] = inverse(world[parent].linear) * (shifts[joint] - shifts[parent]);
  }
  return offsets;
}

// Longer legs take longer strides, so what a clip adds to a joint's rest position grows with the hips' height.
void move_joints(Body& body, std::span<const Vec3> shifts) {
  const Skeleton before = body.skeleton;
  const std::vector<Affine> world = world_from_joints(before, rest_pose(before));
  shift_joints(body.skeleton, shifts);

  const int hips = find_bones(body)[Bone::hips];
  const float stride =
      hips >= 0 && world[hips].translation.y > 0.1F ? 1 + shifts[hips].y / world[hips].translation.y : 1;
  for (Clip& clip : body.clips) {
    for (Channel& channel : clip.channels) {
      if (channel.property != Property::translation) continue;
      const Vec3 moved =
          body.skeleton[channel.target].rest.translation - before[channel.target].rest.translation * stride;
      for (int at = 0; at < channel.values.size(); ++at) {
        channel.values[at] = channel.values[at] * stride + (is_tangent(channel, at) ? 0 : moved[at % 3]);
      }
    }
  }
}

}  // namespace

void check_shape(const Body& body, const Shape& shape) {
  const std::vector<std::string> known = key_names(body);
  for (const auto& [name, weight] : shape) {
    if (std::ranges::count(shape, name, &Shape::value_type::first) > 1)
      throw Error("shape key '{}' is set twice", name);
    if (!(std::abs(weight) <= heaviest_weight))
      throw Error("shape key '{0}' cannot be {1}; choose from -{2} to {2}", name, weight, heaviest_weight);
    if (std::ranges::count(known, name) > 0) continue;
    if (known.empty()) throw Error("has no shape key '{}', nor any other", name);
    throw Error("has no shape key '{}' (it has {})", name, fmt::join(known, ", "));
  }
}

Body apply_shape(Body body, const Shape& shape) {
  check_shape(body, shape);
  std::vector<std::vector<Vec3>> positions;
  for (const Part& part : body.parts) positions.push_back(morphed_positions(part));
  std::vector<Vec3> shifts(body.skeleton.size());
  for (const auto& [name, weight] : shape) add_key(body, name, weight, positions, shifts);

  rebase_key_channels(body);
  for (int index = 0; index < body.parts.size(); ++index) {
    move_vertices(body.parts[index].mesh, std::move(positions[index]));
    for (ShapeKey& key : body.parts[index].keys) key.weight = 0;
  }
  if (!shape.empty()) move_joints(body, shifts);
  return body;
}

void find_key_offsets(Body& body) {
  if (body.skeleton.empty()) return;
  for (const ShapeKey& key : main_part(body).keys) {
    if (states(body.skeleton, key.name)) continue;
    const auto [skin, offsets] = moved_by(body, key.name);
    state_offsets(body.skeleton, key.name, joint_shifts(body.skeleton, skin, offsets));
  }
}

std::vector<Vec3> world_shifts(const Skeleton& skeleton, const std::string& key) {
  const std::vector<Affine> world = world_from_joints(skeleton, rest_pose(skeleton));
  std::vector<Vec3> shifts;
  for (const Joint& joint : skeleton) {
    const Vec3 offset = joint.key_offsets.contains(key) ? joint.key_offsets.at(key) : Vec3{};
    shifts.push_back(joint.parent < 0 ? offset : shifts[joint.parent] + world[joint.parent].linear * offset);
  }
  return shifts;
}

void shift_joints(Skeleton& skeleton, std::span<const Vec3> shifts) {
  const std::vector<Vec3> offsets = local_offsets(skeleton, shifts);
  for (int joint = 0; joint < skeleton.size(); ++joint) skeleton[joint].rest.translation += offsets[joint];
}

void state_offsets(Skeleton& skeleton, const std::string& key, std::span<const Vec3> shifts, int first) {
  const std::vector<Vec3> offsets = local_offsets(skeleton, shifts);
  for (int joint = first; joint < skeleton.size(); ++joint) skeleton[joint].key_offsets[key] = offsets[joint];
}

}  // namespace sartor
