#include "sartor/fit/fastening.hpp"

#include <set>

#include "sartor/core/parallel.hpp"
#include "sartor/garment/sheet.hpp"
#include "sartor/geometry/topology.hpp"

namespace sartor {
namespace {

// All in metres.
constexpr float tack_reach = 0.008F;
constexpr float stray_reach = 0.1F;  // For a piece that would otherwise hang from nothing.
constexpr float placket_reach = 0.012F;
constexpr float placket_way_round = 0.07F;  // Cloth nearer than this by way of the sheet is a hem or a fold.
constexpr float band_width = 0.03F;         // Of a waistband or strap.
constexpr float band_depth = 0.25F;         // How far below the top of its piece an edge may be and still hold it up.
constexpr float band_gap = 0.02F;  // How much further from the skin than a band's closest point it still grips.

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

// The vertices that can be reached from `start` without going further from it than `radius`.
std::set<int> surroundings(std::span<const Vec3> positions, const std::vector<std::vector<int>>& neighbours, int start,
                           float radius) {
  std::set<int> reached{start};
  for (std::vector<int> open{start}; !open.empty();) {
    const int from = open.back();
    open.pop_back();
    for (const int to : neighbours[from]) {
      if (distance(positions[to], positions[start]) < radius && reached.insert(to).second) open.push_back(to);
    }
  }
  return reached;
}

// A border that lies on a distant part of its own piece, as the front of a shirt does, is buttoned to it.
std::vector<Tack> close_plackets(const SurfaceIndex& index, std::span<const int> pieces,
                                 std::span<const SkinSpot> spots) {
  const Surface& sheet = index.surface();
  const Edges edges = find_edges(sheet.triangles);
  std::vector<std::vector<int>> neighbours(pieces.size());
  std::vector<int> border;
  for (int edge = 0; edge < edges.size(); ++edge) {
    const auto [a, b] = edges.ends[edge];
    neighbours[a].push_back(b);
    neighbours[b].push_back(a);
    if (edges.sides_on(edge).size() == 1) border.push_back(corner(sheet.triangles, edges.sides_on(edge)[0], 0));
  }

  std::vector<Tack> tacks(border.size());
  parallel_for(std::ssize(border), 16, [&](int k) {
    const int vertex = border[k];
    const std::set<int> own = surroundings(sheet.positions, neighbours, vertex, placket_way_round);
    const SurfacePoint partner = index.nearest(sheet.positions[vertex], placket_reach, [&](int triangle) {
      const Triangle& t = sheet.triangles[triangle];
      return pieces[t[0]] == pieces[vertex] && dot(spots[vertex].normal, spots[t[0]].normal) > 0.7F &&
             std::ranges::none_of(t, [&](int other) { return own.contains(other); });
    });
    tacks[k] = {vertex, partner.triangle, partner.barycentric};
  });
  std::erase_if(tacks, [](const Tack& tack) { return tack.triangle < 0; });
  return tacks;
}

}  // namespace

std::vector<Tack> find_tacks(const Surface& sheet, std::span<const SkinSpot> spots) {
  const SurfaceIndex index(sheet);
  const std::vector<int> pieces = find_pieces(sheet);
  std::vector<Tack> tacks = join_pieces(index, pieces, spots);
  std::ranges::copy(close_plackets(index, pieces, spots), std::back_inserter(tacks));
  return tacks;
}

Cloth fasten(Surface sheet, const Wearer& wearer) {
  const std::vector<SkinSpot> spots = wearer.locate(sheet.positions);
  Cloth cloth{.tacks = find_tacks(sheet, spots)};
  const std::vector<float> holds = find_holds(sheet, cloth.tacks, spots);
  for (int vertex = 0; vertex < spots.size(); ++vertex) {
    const SkinSpot& spot = spots[vertex];
    cloth.seats.push_back({spot.triangle, spot.barycentric, wearer.clearance(spot, skin_clearance), holds[vertex]});
  }
  cloth.rest = std::move(sheet);
  return cloth;
}

}  // namespace sartor
