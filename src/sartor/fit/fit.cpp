#include "sartor/fit/fit.hpp"

#include "sartor/body/normal_follower.hpp"
#include "sartor/fit/clear.hpp"
#include "sartor/fit/fastening.hpp"
#include "sartor/fit/reshape.hpp"
#include "sartor/fit/weights.hpp"
#include "sartor/garment/shading.hpp"
#include "sartor/geometry/subdivide.hpp"
#include "sartor/geometry/topology.hpp"
#include "sartor/geometry/weld.hpp"

namespace sartor {
namespace {

// Fitting is smooth, so a proxy of this size serves a garment of any.
constexpr int proxy_vertices = 5000;
constexpr float smooth_edge = 0.02F;     // m. With longer edges than this, a mesh's facets show in its proxy.
constexpr float coarse_margin = 0.002F;  // m, between the skin and the flat faces of a mesh that is kept coarse.

std::vector<Link> tie_pieces(const Surface& sheet, const Wearer& wearer) {
  std::vector<Link> ties;
  for (const Tack& tack : find_tacks(sheet, wearer.locate(sheet.positions))) {
    for (int k = 0; k < 3; ++k)
      ties.push_back({tack.vertex, sheet.triangles[tack.triangle][k], 5 * tack.barycentric[k]});
  }
  return ties;
}

void clear_flat_faces(Mesh& mesh, const Wearer& wearer) {
  const Welded welded = weld(mesh);
  move_vertices(mesh, pick(clear(welded.surface, {}, wearer, coarse_margin), welded.merged));
}

}  // namespace

Part fit(Part garment, const Wearer& made_on, const Wearer& wearer, const FitOptions& options) {
  Mesh& mesh = garment.mesh;
  mesh.positions = morphed_positions(garment);
  garment.keys.clear();
  const bool keeps_mesh = std::isinf(options.longest_edge);
  if (!keeps_mesh) mesh = subdivide(std::move(mesh), options.longest_edge);

  Proxy proxy = make_proxy(mesh, proxy_vertices);
  Surface& sheet = proxy.sheet;
  const std::vector<Link> ties = tie_pieces(sheet, made_on);
  const std::vector<Vec3>& skin_positions = wearer.skin().surface.positions;
  if (made_on.skin().surface.positions != skin_positions)
    sheet.positions = reshape(sheet, ties, made_on, skin_positions);
  sheet.positions = clear(sheet, ties, wearer, skin_clearance);

  garment.influences = transfer_weights(proxy, ties, wearer);
  move_vertices(mesh, follow(proxy.anchors, sheet.positions, sheet.triangles));
  if (options.longest_edge > smooth_edge) clear_flat_faces(mesh, wearer);
  if (!keeps_mesh || mesh.normals.empty()) garment.influences = pick(garment.influences, shade_smooth(mesh));
  return garment;
}

}  // namespace sartor
