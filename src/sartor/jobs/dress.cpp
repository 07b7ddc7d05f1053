#include "sartor/jobs/dress.hpp"

#include <numeric>

#include <fmt/ranges.h>

#include "sartor/builtin/builtin.hpp"
#include "sartor/core/error.hpp"
#include "sartor/fit/fastening.hpp"
#include "sartor/fit/fit.hpp"
#include "sartor/garment/proxy.hpp"
#include "sartor/geometry/remesh.hpp"
#include "sartor/jobs/load.hpp"

namespace sartor {
namespace {

// A garment's longest edge, in edges of its cloth, and in metres the least that any fold needs.
constexpr float edges_a_fold = 1.6F, finest_edge = 0.005F;

Skin find_skin(const Scene& scene, const DressOptions& options, const Progress& progress) {
  const Body& body = scene.body;
  const Humanoid humanoid = find_bones(body, options.bones);
  const std::vector<int> parts = find_skin_parts(body, humanoid, options.skin);
  if (options.skin.empty() && parts.size() < body.parts.size()) {
    std::vector<std::string> names;
    for (const int part : parts) names.push_back(body.parts[part].name);
    progress.note(fmt::format("{}: clothes rest on {} (--skin names others)", scene.origin, fmt::join(names, ", ")));
  }
  return make_skin(body, humanoid, parts);
}

Skin reshaped(Skin skin, const Body& body) {
  skin.surface.positions = skin_positions(skin, posed_positions(body, {}, 0));
  return skin;
}

void place(Scene& garment, const Wearer& wearer, const PlacementHints& hints, const Progress& progress) {
  Mesh& mesh = garment.body.parts[0].mesh;
  const Placement placement = blame(garment.origin, [&] { return find_placement(mesh, wearer, hints); });
  transform(mesh, world_from_file(placement));
  std::vector<std::string> changes;
  if (placement.unit.metres != 1) changes.push_back(fmt::format("in {}", placement.unit.name));
  if (placement.up == UpAxis::z) changes.emplace_back("with Z up");
  if (placement.backwards) changes.emplace_back("facing the other way");
  if (!changes.empty()) progress.note(fmt::format("{}: read {}", garment.origin, fmt::join(changes, ", ")));
  if (placement.cuts_through) {
    progress.note(fmt::format(
        "{}: cuts deep into the body, as if modelled on another; it is pushed out, and may distort", garment.origin));
  }
}

// Cloth is seen from both sides, whatever its file says.
void add_part(Scene& scene, Part part, std::vector<Material> materials) {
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
  for (int copy = 2; std::ranges::count(scene.body.parts, part.name, &Part::name) > 0; ++copy) {
    part.name = fmt::format("{}_{}", stem, copy);
  }
  if (scene.body.skeleton.empty()) part.influences.clear();
  scene.body.parts.push_back(std::move(part));
}

void put_on(Outfit& outfit, Wearer& wearer, Part part, std::vector<Material> materials, int cloth_vertices) {
  Proxy proxy = make_proxy(part.mesh, cloth_vertices);
  for (Anchor& anchor : proxy.anchors) {
    for (int& corner : anchor.corners) corner += std::ssize(outfit.cloth.rest.positions);
  }
  append(outfit.cloth, fasten(std::move(proxy.sheet), part.mesh, wearer));
  wearer.put_on(part.mesh);
  outfit.garments.push_back({static_cast<int>(outfit.scene.body.parts.size()), std::move(proxy.anchors)});
  add_part(outfit.scene, std::move(part), std::move(materials));
}

}  // namespace

Outfit dress(Scene body, std::span<const std::string> names, const DressOptions& options, const Progress& progress) {
  if (options.cloth_vertices < fewest_cloth_vertices || options.cloth_vertices > most_cloth_vertices) {
    throw Error("cloth cannot have {} vertices; choose from {} to {}", options.cloth_vertices, fewest_cloth_vertices,
                most_cloth_vertices);
  }
  const Wearer as_modelled(reshaped(blame(body.origin, [&] { return find_skin(body, options, progress); }), body.body));
  body.body = blame(body.origin, [&] { return apply_shape(std::move(body.body), options.shape); });
  Wearer wearer(reshaped(as_modelled.skin(), body.body));

  std::vector<Scene> garments;
  std::vector<float> areas;
  for (const std::string& name : names) {
    Scene& garment = garments.emplace_back(load_garment(name, progress, &body));
    if (!is_builtin(name)) place(garment, as_modelled, options.placement, progress);
    areas.push_back(cloth_area(garment.body.parts[0].mesh));
  }
  const float total_area = std::reduce(areas.begin(), areas.end());
  const float fold_edge = std::max(edges_a_fold * even_edge_length(total_area, options.cloth_vertices), finest_edge);

  Outfit outfit{std::move(body), wearer.skin()};
  for (int index = 0; index < garments.size(); ++index) {
    progress.advance("fitting", index, std::ssize(garments));
    Scene& garment = garments[index];
    const int share =
        std::max(static_cast<int>(options.cloth_vertices * areas[index] / total_area), fewest_cloth_vertices);
    blame(garment.origin, [&] {
      Part fitted = fit(std::move(garment.body.parts[0]), is_builtin(names[index]) ? wearer : as_modelled, wearer,
                        {options.keep_mesh ? infinity : fold_edge});
      put_on(outfit, wearer, std::move(fitted), std::move(garment.materials), share);
    });
  }
  return outfit;
}

Scene undressed(const Outfit& outfit) {
  Scene scene = outfit.scene;
  scene.body.parts.resize(scene.body.parts.size() - outfit.garments.size());
  return scene;
}

}  // namespace sartor
