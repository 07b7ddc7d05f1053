#include "sartor/jobs/fault_sheet.hpp"

#include "sartor/render/caption.hpp"
#include "sartor/render/framing.hpp"
#include "sartor/render/renderer.hpp"

namespace sartor {
namespace {

constexpr int cell_width = 320, cell_height = 480, caption_height = 28;
constexpr float marker_radius = 0.007F;  // m.

// An octahedron at each point.
Mesh make_markers(std::span<const Vec3> points, int material) {
  Mesh markers;
  for (const Vec3 point : points) {
    const int first = std::ssize(markers.positions);
    for (int corner = 0; corner < 6; ++corner) {
      markers.positions.push_back(point);
      markers.positions.back()[corner / 2] += corner % 2 == 0 ? marker_radius : -marker_radius;
    }
    for (int face = 0; face < 8; ++face)
      markers.triangles.push_back({first + face % 2, first + 2 + face / 2 % 2, first + 4 + face / 4});
  }
  markers.materials.assign(markers.triangles.size(), material);
  return markers;
}

// Each part in a plain colour of its own that is nothing like red.
Scene in_pale_colours(const Scene& scene, const FaultView& view) {
  constexpr std::array<Vec4, 4> colours{
      {{0.6F, 0.6F, 0.58F, 1}, {0.16F, 0.3F, 0.5F, 1}, {0.2F, 0.42F, 0.3F, 1}, {0.5F, 0.48F, 0.2F, 1}}};
  Scene pale{scene.origin};
  for (const Vec4 colour : colours) pale.materials.push_back({.colour = colour, .double_sided = true});
  pale.materials.push_back({.colour = {1, 0, 0, 1}, .double_sided = true});
  for (int index = 0; const Part& part : scene.body.parts) {
    Mesh mesh{{view.part_positions[index], part.mesh.triangles}};
    mesh.materials.assign(mesh.triangles.size(), &part == &main_part(scene.body) ? 0 : 1 + index % 3);
    pale.body.parts.push_back({.mesh = std::move(mesh)});
    ++index;
  }
  if (!view.faults.empty()) pale.body.parts.push_back({.mesh = make_markers(view.faults, std::ssize(colours))});
  return pale;
}

}  // namespace

Image draw_fault_sheet(const Scene& scene, std::span<const FaultView> views) {
  Image sheet = make_image(cell_width * std::ssize(views), 2 * cell_height + caption_height, {40, 44, 50});
  for (int left = 0; const FaultView& view : views) {
    const Scene pale = in_pale_colours(scene, view);
    const std::vector<std::vector<Vec3>> parts = posed_positions(pale.body, {}, 0);
    const Outliner outliner(scene.body);
    const Vec3 front = outliner(view.part_positions).front;
    Renderer renderer(pale, {cell_width, cell_height, 2});
    for (const int row : {0, 1}) {
      const Lens lens{std::atan2(front.x, front.z) + radians(25) + pi * row, radians(9),
                      1.0F * cell_width / cell_height};
      paste(renderer.render(parts, frame_points(outliner.points(view.part_positions), lens)), left,
            caption_height + row * cell_height, sheet);
    }
    draw_caption(view.caption, left + 6, 7, cell_width - 12, sheet);
    left += cell_width;
  }
  return sheet;
}

}  // namespace sartor
