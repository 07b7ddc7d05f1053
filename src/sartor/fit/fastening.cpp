#include "sartor/fit/fastening.hpp"

#include "sartor/core/parallel.hpp"
#include "sartor/garment/sheet.hpp"
#include "sartor/geometry/surface_index.hpp"
#include "sartor/geometry/topology.hpp"
#include "sartor/geometry/triangle.hpp"

namespace sartor {
namespace {

// All in metres.
constexpr float tack_reach = 0.008F;
constexpr float stray_reach = 0.1F;  // For a piece that would otherwise hang from nothing.
constexpr float facing_width = 0.06F, facing_reach = 0.012F;
constexpr float limb_radius = 0.07F, deepest_sag = 0.015F;
constexpr float thickest_layer = 0.03F;  // An inner garment further out than this is loose, and can be pressed in.
constexpr float band_width = 0.03F;      // Of a waistband or strap.
constexpr float band_depth = 0.25F;      // How far below the top of its piece an edge may be and still hold it up.
constexpr float band_gap = 0.02F;        // How much further from the skin than a band's closest point it still grips.

// The vertices from which a piece hangs: its highest, and those on borders near the top that face up.
std::vector<int> find_tops(const Surface& sheet, const Edges& edges, std::span<const int> pieces) {
  const std::vector<Box> boxes = piece_bounds(sheet.positions, pieces);
  const auto depth = [&](int vertex) { return boxes[pieces[vertex]].high.y - sheet.positions[vertex].y; };
  std::vector<int> tops;
  for (int vertex = 0; vertex < pieces.size(); ++vertex) {
    if (depth(vertex) < band_width / 2) tops.push_back(vertex);
  }
  for (int edge = 0; edge < edges.size(); ++edge) {
    const auto [a, b] = edges.ends[edge];
    if (edges.sides_on(edge).size() != 1 || depth(a) > band_depth) continue;
    const Vec3 along = normalize(sheet.positions[b] - sheet.positions[a]);
    const Vec3 back = sheet.positions[a] - sheet.positions[corner(sheet.triangles, edges.sides_on(edge)[0], 2)];
    if (normalize(back - along * dot(along, back)).y > 0.6F) tops.insert(tops.end(), {a, b});
  }
  return tops;
}

// Each piece is stitched to larger ones, and so no place is stitched twice.
std::vector<Tack> join_pieces(const SurfaceIndex& index, std::span<const int> pieces, std::span<const SkinSpot> spots) {
  const Surface& sheet = index.surface();
  if (label_count(pieces) < 2) return {};
  std::vector<float> sizes(label_count(pieces)), from_skin(sizes.size(), infinity), from_cloth = from_skin;
  for (const Triangle& t : sheet.triangles) sizes[pieces[t[0]]] += length(area_normal(sheet.positions, t));
  for (int vertex = 0; vertex < pieces.size(); ++vertex) {
    from_skin[pieces[vertex]] = std::min(from_skin[pieces[vertex]], spots[vertex].distance);
  }

  std::vector<SurfacePoint> partners(pieces.size());
  parallel_for(std::ssize(pieces), 128, [&](int vertex) {
    const int own = pieces[vertex];
    partners[vertex] =
        index.nearest(sheet.positions[vertex], from_skin[own] > band_gap ? stray_reach : tack_reach, [&](int triangle) {
          const int other = sheet.triangles[triangle][0];
          return std::pair(sizes[pieces[other]], pieces[other]) > std::pair(sizes[own], own) &&
                 dot(spots[vertex].normal, spots[other].normal) > 0;
        });
  });
  for (int vertex = 0; vertex < pieces.size(); ++vertex) {
    from_cloth[pieces[vertex]] = std::min(from_cloth[pieces[vertex]], partners[vertex].distance);
  }

  std::vector<Tack> tacks;
  for (int vertex = 0; vertex < pieces.size(); ++vertex) {
    const SurfacePoint& partner = partners[vertex];
    if (partner && partner.distance < from_cloth[pieces[vertex]] + tack_reach) {
      tacks.push_back({vertex, partner.triangle, partner.barycentric});
    }
  }
  return tacks;
}

// Whether the vertex lies straight over or under the triangle.
bool overlaps(const Surface& sheet, int vertex, const Triangle& t) {
  const std::vector<Vec3>& p = sheet.positions;
  const auto [u, v, w] = nearest_on_triangle(p[vertex], p[t[0]], p[t[1]], p[t[2]]).projected;
  return std::min({u, v, w}) >= 0;
}

// Cloth by a border is stitched to what it lies on of its own piece: a hem or a collar turned over, or the front of a
// shirt. That lies further in from the border, which tells it from the next fold of a full skirt.
std::vector<Tack> stitch_facings(const SurfaceIndex& index, std::span<const int> pieces,
                                 std::span<const SkinSpot> spots) {
  const Surface& sheet = index.surface();
  const Edges edges = find_edges(sheet.triangles);
  std::vector<int> border;
  for (int edge = 0; edge < edges.size(); ++edge) {
    if (edges.sides_on(edge).size() == 1) border.insert(border.end(), edges.ends[edge].begin(), edges.ends[edge].end());
  }
  const std::vector<float> depths = path_lengths(sheet, edges, border, 2 * facing_width);

  std::vector<Tack> tacks(pieces.size(), {0, -1});
  parallel_for(std::ssize(tacks), 128, [&](int vertex) {
    if (depths[vertex] > facing_width) return;
    const SurfacePoint partner = index.nearest(sheet.positions[vertex], facing_reach, [&](int triangle) {
      const Triangle& t = sheet.triangles[triangle];
      const float way_round = std::min({depths[t[0]], depths[t[1]], depths[t[2]]}) - depths[vertex];
      const bool is_border_on_cloth = depths[vertex] == 0 && way_round > 0 && overlaps(sheet, vertex, t);
      return pieces[t[0]] == pieces[vertex] && dot(spots[vertex].normal, spots[t[0]].normal) > 0.5F &&
             (way_round > 1.25F * facing_reach || is_border_on_cloth);
    });
    tacks[vertex] = {vertex, partner.triangle, partner.barycentric};
  });
  std::erase_if(tacks, [](const Tack& tack) { return tack.triangle < 0; });
  return tacks;
}

}  // namespace

std::vector<Tack> find_tacks(const Surface& sheet, std::span<const SkinSpot> spots) {
  const SurfaceIndex index(sheet);
  const std::vector<int> pieces = find_pieces(sheet);
  std::vector<Tack> tacks = join_pieces(index, pieces, spots);
  std::ranges::copy(stitch_facings(index, pieces, spots), std::back_inserter(tacks));
  return tacks;
}

// Pieces that are tacked together hang as one, by whichever of their tops lie closest to the skin.
std::vector<float> find_holds(const Surface& sheet, std::span<const Tack> tacks, std::span<const SkinSpot> spots) {
  const Edges edges = find_edges(sheet.triangles);
  const std::vector<int> pieces = find_pieces(sheet), tops = find_tops(sheet, edges, pieces);
  Partition groups(label_count(pieces));
  for (const Tack& tack : tacks) groups.join(pieces[tack.vertex], pieces[sheet.triangles[tack.triangle][0]]);
  std::vector<float> closest(label_count(pieces), infinity);
  for (const int vertex : tops) {
    float& gap = closest[groups.find(pieces[vertex])];
    gap = std::min(gap, spots[vertex].distance);
  }

  std::vector<float> holds = path_lengths(sheet, edges, tops, band_width);
  for (int vertex = 0; vertex < holds.size(); ++vertex) {
    const float slack = spots[vertex].distance - closest[groups.find(pieces[vertex])];
    holds[vertex] =
        smoothstep(band_width, band_width / 3, holds[vertex]) * smoothstep(1.5F * band_gap, band_gap / 2, slack);
  }
  return holds;
}

Cloth fasten(Surface sheet, const Surface& garment, const Wearer& wearer, const Surface& under) {
  const std::vector<SkinSpot> spots = wearer.locate(sheet.positions);
  Cloth cloth{.tacks = find_tacks(sheet, spots)};
  const std::vector<float> holds = find_holds(sheet, cloth.tacks, spots);
  const BlendTree faces(without_keys(garment)), worn(without_keys(under));
  cloth.seats.resize(spots.size());
  parallel_for(std::ssize(spots), 256, [&](int vertex) {
    const SkinSpot& spot = spots[vertex];
    const TreeHit layer = worn.cast(spot.position, spot.normal, {}, thickest_layer);
    const float least = skin_clearance + (layer ? layer.distance : 0);
    // A large flat face cuts a corner when its cloth wraps a limb, so cloth that has the room keeps further off.
    const float span =
        longest_side(garment.positions, garment.triangles[faces.nearest(sheet.positions[vertex]).triangle]);
    const float sag = std::min(span * span / (8 * limb_radius), deepest_sag);
    cloth.seats[vertex] = {spot.triangle, spot.barycentric, std::clamp(spot.gap / 2, least, least + sag),
                           holds[vertex]};
  });
  cloth.rest = std::move(sheet);
  return cloth;
}

}  // namespace sartor
