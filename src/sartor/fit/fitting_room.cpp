#include "sartor/fit/fitting_room.hpp"

#include <fmt/ranges.h>

#include "sartor/body/part_edits.hpp"
#include "sartor/core/error.hpp"
#include "sartor/fit/poses.hpp"

namespace sartor {
namespace {

// As the file shows it.
Skin find_skin(const Scene& scene, const Humanoid& bones, std::span<const std::string> names,
               const Progress& progress) {
  const Body& body = scene.body;
  const std::vector<int> parts = blame(scene.origin, [&] { return find_skin_parts(body, bones, names); });
  if (names.empty() &&
      std::ssize(parts) < std::ranges::count_if(body.parts, [](const Part& part) { return !part.binding; })) {
    std::vector<std::string> found;
    for (const int part : parts) found.push_back(body.parts[part].name);
    progress.note(fmt::format("{}: clothes rest on {} (--skin names others)", scene.origin, fmt::join(found, ", ")));
  }
  Skin skin = blame(scene.origin, [&] { return make_skin(body, bones, parts); });
  skin.surface.positions = skin_positions(skin, posed_positions(body, {}, 0));
  return skin;
}

// The same skin on the body's base meshes.
std::shared_ptr<const Wearer> base_of(const Body& body, const std::shared_ptr<const Wearer>& shown) {
  std::vector<std::vector<Vec3>> parts;
  for (const Part& part : body.parts) parts.push_back(part.mesh.positions);
  std::vector<Vec3> positions = skin_positions(shown->skin(), parts);
  if (positions == shown->skin().surface.positions) return shown;
  Skin skin = shown->skin();
  skin.surface.positions = std::move(positions);
  return std::make_shared<Wearer>(std::move(skin));
}

// If the body is baked, keys that are not named stay at their weights in it. If not, the base mesh has none.
std::vector<ShapeKey> keys_to_base(const Skin& skin, const Shape& shape, bool bakes) {
  std::vector<ShapeKey> keys;
  for (const ShapeKey& key : skin.keys) {
    const auto asked = std::ranges::find(shape, key.name, &Shape::value_type::first);
    const float change = (asked != shape.end() ? asked->second : bakes ? key.weight : 0) - key.weight;
    if (change != 0) keys.push_back({key.name, key.positions, {}, change});
  }
  return keys;
}

}  // namespace

FittingRoom make_fitting_room(Scene body, const FitOptions& options, const Progress& progress) {
  FittingRoom room{std::move(body)};
  Scene& scene = room.scene;
  blame(scene.origin, [&] { check_shape(scene.body, options.shape); });
  for (Part& part : scene.body.parts) {
    room.had_hidden_faces = room.had_hidden_faces || !part.hidden.triangles.empty();
    show_faces(part);
  }
  const Humanoid bones = find_bones(scene.body, options.bones);
  room.shown = std::make_shared<Wearer>(find_skin(scene, bones, options.skin, progress));
  if (options.method == FitMethod::affixed) room.original = scene.body, room.unkeyed = base_of(scene.body, room.shown);
  if (const std::optional<Scene>& other = options.made_for) {
    progress.advance("matching the bodies", 0, 1);
    const Humanoid other_bones = find_bones(other->body, options.bones);
    Skin other_skin = find_skin(*other, other_bones, {}, {});
    room.from_other = blame(other->origin, [&] {
      return map_body(other->body, other_bones, std::move(other_skin), scene.body, bones, *room.shown);
    });
  }

  const bool bakes = !options.shape.empty() || !options.follows_keys;
  room.to_base = {room.shown, {}, keys_to_base(room.shown->skin(), options.shape, bakes)};
  if (options.follows_keys) find_key_offsets(scene.body);
  if (bakes) scene.body = apply_shape(std::move(scene.body), options.shape);
  room.base = base_of(scene.body, room.shown);
  for (const NamedPose& pose : ordinary_poses(scene.body, bones))
    room.poses.push_back(skinning_matrices(scene.body.skeleton, pose.pose));
  return room;
}

}  // namespace sartor
