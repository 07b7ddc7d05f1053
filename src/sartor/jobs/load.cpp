#include "sartor/jobs/load.hpp"

#include "sartor/builtin/builtin.hpp"
#include "sartor/core/error.hpp"
#include "sartor/fit/placement.hpp"
#include "sartor/io/scene_file.hpp"

namespace sartor {
namespace {

// In metres: from a doll to a giant.
constexpr float shortest_body = 0.3F, usual_body = 1.7F, tallest_body = 5;

void require_faces(const Scene& scene, std::string_view role) {
  if (std::ranges::any_of(scene.body.parts, [](const Part& part) { return !part.mesh.triangles.empty(); })) return;
  throw Error("{}: has no mesh, so it cannot be the {}", scene.origin, role);
}

void scale(Body& body, float factor) {
  for (Joint& joint : body.skeleton) {
    joint.rest.translation *= factor;
    for (auto& [key, offset] : joint.key_offsets) offset *= factor;
  }
  for (Part& part : body.parts) {
    for (Vec3& position : part.mesh.positions) position *= factor;
    for (ShapeKey& key : part.keys) {
      for (Vec3& offset : key.positions) offset *= factor;
    }
  }
  for (Clip& clip : body.clips) {
    for (Channel& channel : clip.channels) {
      if (channel.property != Property::translation) continue;
      for (float& value : channel.values) value *= factor;
    }
  }
}

}  // namespace

Scene load(const std::string& name, const Progress& progress, const Scene* wearer) {
  std::optional<Scene> builtin =
      wearer != nullptr ? blame(wearer->origin, [&] { return find_builtin(name, &wearer->body); }) : find_builtin(name);
  return builtin ? std::move(*builtin) : load_scene(name, progress);
}

Scene load_body(const std::string& name, const Progress& progress) {
  Scene scene = load(name, progress);
  require_faces(scene, "body");
  const float height = bounds(scene.body).size().y;
  if (height >= shortest_body && height <= tallest_body) return scene;

  const Unit unit =
      std::ranges::min(units, {}, [&](Unit u) { return std::abs(std::log(height * u.metres / usual_body)); });
  if (!(height * unit.metres >= shortest_body && height * unit.metres <= tallest_body)) {
    throw Error("{}: is {:.3g} high, which is not the height of a body in any unit", name, height);
  }
  scale(scene.body, unit.metres);
  progress.note(fmt::format("{}: read in {}, which makes it {:.2f} m tall", name, unit.name, height * unit.metres));
  return scene;
}

Garment load_garment(const std::string& name, const Progress& progress, const Scene* wearer) {
  Scene scene = load(name, progress, wearer);
  require_faces(scene, "garment");
  Garment garment = make_garment(std::move(scene), std::filesystem::path(name).stem().string());
  garment.is_made_to_measure = is_builtin(name);
  return garment;
}

}  // namespace sartor
