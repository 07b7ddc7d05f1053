#include "sartor/garment/proxy.hpp"

#include <optional>

#include "sartor/core/error.hpp"
#include "sartor/core/parallel.hpp"
#include "sartor/garment/sheet.hpp"
#include "sartor/geometry/remesh.hpp"
#include "sartor/geometry/surface_index.hpp"
#include "sartor/geometry/topology.hpp"
#include "sartor/geometry/weld.hpp"

namespace sartor {
namespace {

constexpr float home_reach = 0.03F;  // m.

// Where one of the artist's vertices lies in the sheet, if it is part of it.
struct Home {
  int piece = -1;
  Vec3 normal;
  std::optional<Triangle> corners;  // Of one of its triangles, itself first, if the sheet is not remeshed.
};

std::vector<Anchor> anchor_vertices(const Surface& garment, std::span<const Home> homes, const Remeshed& sheet) {
  const SurfaceIndex index(sheet.surface);
  const std::vector<Vec3> normals = vertex_normals(sheet.surface.positions, sheet.surface.triangles);
  const std::vector<int> pieces = find_pieces(garment);
  const std::vector<Box> boxes = piece_bounds(garment.positions, pieces);
  const std::vector<bool> trim = find_trim(garment, pieces);

  std::vector<Anchor> anchors(garment.positions.size());
  parallel_for(std::ssize(anchors), 256, [&](int vertex) {
    const Vec3 position = garment.positions[vertex];
    const Home& home = homes[vertex];
    if (home.corners) {
      anchors[vertex] = {*home.corners, {1, 0, 0}, {}};
      return;
    }
    // Layers may touch or cross, so cloth looks only at its own piece and side. All of a button shares one frame.
    SurfacePoint point;
    if (home.piece >= 0) {
      point = index.nearest(position, home_reach, [&](int triangle) {
        const Triangle& t = sheet.surface.triangles[triangle];
        return sheet.pieces[t[0]] == home.piece && dot(area_normal(sheet.surface.positions, t), home.normal) > 0;
      });
    }
    if (!point) point = index.nearest(trim[pieces[vertex]] ? boxes[pieces[vertex]].centre() : position);

    Anchor& anchor = anchors[vertex] = {sheet.surface.triangles[point.triangle], point.barycentric, {}};
    const Affine frame = frame_at(anchor, sheet.surface.positions.data(), normals.data());
    anchor.offset = transpose(frame.linear) * (position - frame.translation);
  });
  return anchors;
}

}  // namespace

float cloth_area(const Surface& garment) {
  const Surface welded = weld(garment).surface;
  return area({welded.positions, single_sheet(welded)});
}

Proxy make_proxy(const Surface& garment, int vertex_count, int most_kept) {
  const Welded welded = weld(garment);
  Surface sheet{welded.surface.positions, single_sheet(welded.surface)};
  if (sheet.triangles.empty()) throw Error("has no faces with any area");
  const std::vector<int> kept = compact(sheet), pieces = find_pieces(sheet);
  const std::vector<Vec3> normals = vertex_normals(sheet.positions, sheet.triangles);
  std::vector<Home> homes(welded.surface.positions.size());
  for (int vertex = 0; vertex < kept.size(); ++vertex) homes[kept[vertex]] = {pieces[vertex], normals[vertex]};

  const bool keeps_sheet = kept.size() <= most_kept;
  for (int side = 0; keeps_sheet && side < 3 * sheet.triangles.size(); ++side) {
    const Triangle corners{corner(sheet.triangles, side, 0), corner(sheet.triangles, side, 1),
                           corner(sheet.triangles, side, 2)};
    homes[kept[corners[0]]].corners = corners;
  }

  Remeshed even = keeps_sheet ? Remeshed{std::move(sheet), pieces} : remesh(sheet, vertex_count);
  const std::vector<Anchor> anchors = anchor_vertices(welded.surface, homes, even);
  return {std::move(even.surface), pick(anchors, welded.merged)};
}

}  // namespace sartor
