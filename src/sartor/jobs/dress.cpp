#include "sartor/jobs/dress.hpp"

#include <numeric>

#include "sartor/body/key_sharing.hpp"
#include "sartor/body/part_edits.hpp"
#include "sartor/core/error.hpp"
#include "sartor/fit/fastening.hpp"
#include "sartor/fit/workpiece.hpp"
#include "sartor/garment/proxy.hpp"
#include "sartor/garment/shading.hpp"
#include "sartor/geometry/remesh.hpp"
#include "sartor/geometry/subdivide.hpp"

namespace sartor {
namespace {

// A garment's longest edge, in edges of its cloth, and in metres the least that any fold needs.
constexpr float edges_a_fold = 1.6F, finest_edge = 0.005F;

// Simulated cloth keeps further off the skin than fitted cloth need, and should not start out stretched by that.
void ease(Part& part, const Wearer& wearer, const Progress& progress) {
  Workpiece piece(part, wearer);
  piece.ease(wearer, skin_clearance, progress);
  part.mesh = piece.solve(wearer, {}, {}, progress).mesh;
}

void refine(Part& part, float longest_edge, const Body& body, const Wearer& wearer) {
  std::vector<std::array<int, 2>> halved;
  part.mesh = subdivide(std::move(part.mesh), longest_edge, &halved);
  for (const auto [a, b] : halved) {
    if (!part.influences.empty())
      part.influences.push_back(interpolate_influences(part.influences, {a, b, b}, {0.5F, 0.5F, 0}));
  }
  part.binding = make_binding(part.mesh.positions, body, wearer);
  pick_vertex_data(part, shade_smooth(part.mesh));
}

}  // namespace

Outfit make_outfit(Scene dressed, const FitOptions& options) {
  Outfit outfit{std::move(dressed)};
  Body& body = outfit.scene.body;
  const Humanoid bones = find_bones(body, options.bones);
  outfit.skin = make_skin(body, bones, find_skin_parts(body, bones, options.skin));
  for (int index = 0; index < body.parts.size(); ++index) {
    Part& part = body.parts[index];
    if (!part.binding || part.binding->replaces || &part == &main_part(body)) continue;
    remove_keys(body, index);
    outfit.garments.push_back({index});
  }
  return outfit;
}

void add_cloth(Outfit& outfit, const ClothOptions& options, const Progress& progress) {
  if (options.vertices < fewest_cloth_vertices || options.vertices > most_cloth_vertices) {
    throw Error("cloth cannot have {} vertices; choose from {} to {}", options.vertices, fewest_cloth_vertices,
                most_cloth_vertices);
  }
  Body& body = outfit.scene.body;
  const Wearer wearer(outfit.skin);
  std::vector<float> areas;
  for (const Worn& worn : outfit.garments) areas.push_back(cloth_area(body.parts[worn.part].mesh));
  const float total_area = std::reduce(areas.begin(), areas.end());
  const float fold_edge = std::max(edges_a_fold * even_edge_length(total_area, options.vertices), finest_edge);

  Surface under;
  for (int index = 0; Worn& worn : outfit.garments) {
    progress.advance("preparing the cloth", index, std::ssize(areas));
    Part& part = body.parts[worn.part];
    blame(part.name, [&] { ease(part, wearer, progress); });
    if (!options.keep_mesh) refine(part, fold_edge, body, wearer);
    const int share = std::max(static_cast<int>(options.vertices * areas[index++] / total_area), fewest_cloth_vertices);
    Proxy proxy = blame(part.name, [&] { return make_proxy(part.mesh, share); });
    for (Anchor& anchor : proxy.anchors) {
      for (int& corner : anchor.corners) corner += std::ssize(outfit.cloth.rest.positions);
    }
    append(outfit.cloth, fasten(std::move(proxy.sheet), part.mesh, wearer, under));
    append(under, part.mesh);
    worn.anchors = std::move(proxy.anchors);
  }
}

Scene undressed(const Outfit& outfit) {
  Scene scene = outfit.scene;
  for (const Worn& worn : outfit.garments) scene.body.parts[worn.part] = {};
  return scene;
}

}  // namespace sartor
