#include "sartor/wardrobe/avatar.hpp"

#include "sartor/body/part_edits.hpp"
#include "sartor/body/shape.hpp"
#include "sartor/core/error.hpp"
#include "sartor/wardrobe/affix.hpp"
#include "sartor/wardrobe/bones.hpp"
#include "sartor/wardrobe/layers.hpp"

namespace sartor {
namespace {

Skin skin_of(const Scene& scene, std::span<const std::string> names) {
  return blame(scene.origin, [&] {
    for (const Part& part : scene.body.parts) {
      if (part.binding) throw Error("already wears '{}'; an avatar starts bare", part.name);
    }
    const Humanoid bones = find_bones(scene.body);
    return make_skin(scene.body, bones, find_skin_parts(scene.body, bones, names));
  });
}

// A garment that was fitted to a body of the same mesh in another shape no longer sits where its perches say.
void check_binding(const Part& part, const Body& body, const Wearer& wearer) {
  const Binding& binding = *part.binding;
  if (binding.body_vertices != vertex_starts(body).back())
    throw Error("was fitted to a body of {} vertices, and this has {}", binding.body_vertices,
                vertex_starts(body).back());
  int samples = 0, astray = 0;
  for (std::size_t vertex = 0; vertex < binding.perches.size(); vertex += binding.perches.size() / 64 + 1, ++samples)
    astray += std::abs(wearer.locate(part.mesh.positions[vertex]).gap - binding.perches[vertex].gap) > 0.002F ? 1 : 0;
  if (4 * astray > samples) throw Error("was fitted to a body of another shape");
}

// Sets the part's rest shape and keys from a table, adding the keys that now move it.
void take_shape(Part& part, const KeyTable& table, std::span<const ShapeKey> keys) {
  part.mesh.positions = table.column(0);
  for (int index = 0; index < keys.size(); ++index) {
    std::vector<Vec3> offsets = table.column(index + 1);
    const auto own = std::ranges::find(part.keys, keys[index].name, &ShapeKey::name);
    if (own != part.keys.end()) {
      own->positions = std::move(offsets);
    } else if (std::ranges::any_of(offsets, [](Vec3 offset) { return offset != Vec3{}; })) {
      part.keys.push_back(
          {keys[index].name, std::move(offsets), std::vector<Vec3>(part.mesh.normals.size()), keys[index].weight});
    }
  }
}

}  // namespace

Avatar::Avatar(Scene body, std::span<const std::string> skin) : bare_(std::move(body)), wearer_(skin_of(bare_, skin)) {
  find_key_offsets(bare_.body);
  dress();
}

void Avatar::equip(const Garment& garment, std::optional<int> layer) {
  Garment worn = garment;
  blame(garment.origin, [&] {
    if (std::ranges::count(dressed_.body.parts, garment.part.name, &Part::name) > 0)
      throw Error("the avatar already has a part named '{}'", garment.part.name);
    if (garment.part.binding) return check_binding(garment.part, bare_.body, wearer_);
    Affixed affixed = affix(garment, bare_.body, wearer_);
    Body rigged{bare_.body.skeleton, {}, {}, bare_.body.stated_bones};
    const Graft graft = graft_bones(garment, wearer_, rigged);
    worn.part = std::move(affixed.part);
    worn.part.influences = graft_weights(graft, worn.part.influences, affixed.influences);
    follow_cloth(graft, worn.part.mesh.positions, worn.part, rigged.skeleton);
    worn.skeleton = std::move(rigged.skeleton);
    if (worn.skeleton.empty()) worn.part.influences.clear();
  });
  garments_.insert(garments_.begin() + std::clamp<int>(layer.value_or(garments_.size()), 0, garments_.size()),
                   std::move(worn));
  dress();
}

void Avatar::take_off(const std::string& name) {
  if (std::erase_if(garments_, [&](const Garment& garment) { return garment.part.name == name; }) == 0)
    throw Error("{}: wears no '{}'", bare_.origin, name);
  dress();
}

// From the start each time, so that the result depends only on what is worn and in which order.
void Avatar::dress() {
  dressed_ = bare_;
  for (const Garment& garment : garments_) {
    Part part = garment.part;
    part.influences = graft_weights(graft_bones(garment, wearer_, dressed_.body), part.influences, {});
    add_garment(dressed_, std::move(part), garment.materials);
  }
  stack_layers();
  for (int outer = std::ssize(bare_.body.parts); outer < dressed_.body.parts.size(); ++outer) hide_under(outer);
}

void Avatar::stack_layers() {
  if (garments_.size() < 2) return;
  const std::span parts = std::span(dressed_.body.parts).last(garments_.size());
  std::vector<std::string> names;
  for (const ShapeKey& key : wearer_.skin().keys) names.push_back(key.name);
  std::vector<KeyedSurface> layers;
  for (const Part& part : parts)
    layers.push_back({make_table(part.mesh.positions, part.keys, names), part.mesh.triangles});

  for (int inner = std::ssize(layers) - 2; inner >= 0; --inner) {
    for (int outer = inner + 1; outer < layers.size() && !parts[inner].binding->replaces; ++outer)
      press_under(layers[inner], layers[outer], wearer_);
  }
  for (int outer = 1; outer < layers.size(); ++outer) {
    for (int inner = 0; inner < outer && !parts[outer].binding->replaces; ++inner)
      lift_over(layers[outer], layers[inner], wearer_);
  }
  for (int layer = 0; layer < layers.size(); ++layer) {
    take_shape(parts[layer], layers[layer].points, wearer_.skin().keys);
    parts[layer].binding->perches = make_binding(parts[layer].mesh.positions, bare_.body, wearer_).perches;
  }
}

// Cloth that lies close on covered skin is covered too.
void Avatar::hide_under(int outer) {
  constexpr float thickest_cover = 0.02F;  // m.
  Body& body = dressed_.body;
  const Binding& binding = *body.parts[outer].binding;
  hide_covered(body, binding);
  std::vector<bool> covered(binding.body_vertices);
  for (const int vertex : binding.covered) covered[vertex] = true;
  for (int inner = std::ssize(bare_.body.parts); inner < outer && !binding.replaces; ++inner) {
    const std::vector<Perch>& perches = body.parts[inner].binding->perches;
    hide_faces(body.parts[inner], [&](Triangle t) {
      return std::ranges::all_of(
          t, [&](int vertex) { return covered[perches[vertex].vertex] && perches[vertex].gap < thickest_cover; });
    });
  }
}

// Cloth is seen from both sides, whatever its file says.
void add_garment(Scene& scene, Part part, std::vector<Material> materials) {
  part.mesh.materials.resize(part.mesh.triangles.size(), -1);
  if (std::ranges::count(part.mesh.materials, -1) > 0) {
    std::ranges::replace(part.mesh.materials, -1, std::ssize(materials));
    materials.push_back({.name = part.name, .colour = {0.45F, 0.07F, 0.08F, 1}});
  }
  for (int& material : part.mesh.materials) material += std::ssize(scene.materials);
  for (Material& material : materials) {
    material.double_sided = true;
    scene.materials.push_back(std::move(material));
  }

  const std::string stem = part.name;
  for (int copy = 2; std::ranges::count(scene.body.parts, part.name, &Part::name) > 0; ++copy)
    part.name = fmt::format("{}_{}", stem, copy);
  if (scene.body.skeleton.empty()) part.influences.clear();
  scene.body.parts.push_back(std::move(part));
}

}  // namespace sartor
