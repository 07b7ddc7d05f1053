#include "sartor/garment/proxy.hpp"

#include "sartor/core/error.hpp"
#include "sartor/core/parallel.hpp"
#include "sartor/garment/sheet.hpp"
#include "sartor/geometry/remesh.hpp"
#include "sartor/geometry/surface_index.hpp"
#include "sartor/geometry/topology.hpp"
#include "sartor/geometry/weld.hpp"

namespace sartor {
namespace {

// `homes` has, for each vertex that is part of the sheet, its piece of the sheet, and -1 for the others.
std::vector<Anchor> anchor_vertices(const Surface& garment, std::span<const int> homes, const Remeshed& sheet) {
  const SurfaceIndex index(sheet.surface);
  const std::vector<Vec3> normals = vertex_normals(sheet.surface.positions, sheet.surface.triangles);
  const std::vector<int> pieces = find_pieces(garment);
  const std::vector<Box> boxes = piece_bounds(garment.positions, pieces);

  std::vector<Anchor> anchors(garment.positions.size());
  parallel_for(std::ssize(anchors), 256, [&](int vertex) {
    const Vec3 position = garment.positions[vertex];
    const Box& piece = boxes[pieces[vertex]];
    // Layers may touch or cross, so cloth looks only at its own piece. All of a button shares one frame.
    SurfacePoint point;
    if (homes[vertex] >= 0) {
      point = index.nearest(position, largest_trim, [&](int triangle) {
        return sheet.pieces[sheet.surface.triangles[triangle][0]] == homes[vertex];
      });
    }
    if (!point) point = index.nearest(length(piece.size()) <= largest_trim ? piece.centre() : position);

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

Proxy make_proxy(const Surface& garment, int vertex_count) {
  const Welded welded = weld(garment);
  Surface sheet{welded.surface.positions, single_sheet(welded.surface)};
  if (sheet.triangles.empty()) throw Error("has no faces with any area");
  const std::vector<int> kept = compact(sheet), pieces = find_pieces(sheet);
  std::vector<int> homes(welded.surface.positions.size(), -1);
  for (int vertex = 0; vertex < kept.size(); ++vertex) homes[kept[vertex]] = pieces[vertex];

  Remeshed even = remesh(sheet, vertex_count);
  const std::vector<Anchor> anchors = anchor_vertices(welded.surface, homes, even);
  return {std::move(even.surface), pick(anchors, welded.merged)};
}

}  // namespace sartor
