#include "sartor/garment/sheet.hpp"

#include <set>

#include "sartor/geometry/surface_index.hpp"
#include "sartor/geometry/topology.hpp"

namespace sartor {
namespace {

constexpr float thickest_cloth = 0.007F;                         // m between the two faces of a solidified garment.
constexpr float largest_button = 0.08F, largest_buckle = 0.15F;  // m across the diagonal.

Vec3 centre(const Surface& surface, int triangle) { return centroid(surface.positions, surface.triangles[triangle]); }

// Drops repeated faces, and faces with no area unless they seal a seam.
Surface without_clutter(const Surface& garment) {
  const Edges edges = find_edges(garment.triangles);
  Surface clean{garment.positions, {}};
  std::set<Triangle> seen;
  for (int index = 0; index < garment.triangles.size(); ++index) {
    Triangle t = garment.triangles[index];
    const bool sealing = std::ranges::all_of(std::span(edges.of_side).subspan(3 * index, 3),
                                             [&](int edge) { return edges.sides_on(edge).size() == 2; });
    if (length(area_normal(garment.positions, t)) < 1e-10F && !sealing) continue;
    std::ranges::rotate(t, std::ranges::min_element(t));
    if (seen.insert(t).second) clean.triangles.push_back(t);
  }
  return clean;
}

// Whether cloth runs on across two sides of one edge, rather than turning round a rim.
bool runs_on(const Surface& surface, int side, int other) {
  const Vec3 a = surface.positions[corner(surface.triangles, side, 0)];
  const Vec3 along = normalize(surface.positions[corner(surface.triangles, side, 1)] - a);
  const Vec3 left = cross(along, centre(surface, side / 3) - a), right = cross(centre(surface, other / 3) - a, along);
  const float turn = std::acos(std::clamp(dot(normalize(left), normalize(right)), -1.0F, 1.0F));
  return turn < radians(15) || (turn < radians(70) && length(left) + length(right) > turn * thickest_cloth * 0.6F);
}

// Labels the triangles that stay or go together: each open piece whole, and each face and rim of a closed shell.
std::vector<int> find_patches(const Surface& surface, std::span<const int> pieces) {
  const Edges edges = find_edges(surface.triangles);
  std::vector<float> open(label_count(pieces)), sharp(open.size());
  Partition patches(std::ssize(surface.triangles));
  for (int edge = 0; edge < edges.size(); ++edge) {
    const auto sides = edges.sides_on(edge);
    const auto [a, b] = edges.ends[edge];
    bool continues = false;
    for (const int side : sides) {
      for (const int other : sides) {
        const bool same_face =
            sides.size() == 2 || corner(surface.triangles, side, 0) != corner(surface.triangles, other, 0);
        if (side >= other || !same_face || !runs_on(surface, side, other)) continue;
        patches.join(side / 3, other / 3);
        continues = true;
      }
    }
    if (!continues)
      (sides.size() == 1 ? open : sharp)[pieces[a]] += distance(surface.positions[a], surface.positions[b]);
  }
  std::vector<int> first_of_piece(open.size(), -1);
  for (int triangle = 0; triangle < surface.triangles.size(); ++triangle) {
    const int piece = pieces[surface.triangles[triangle][0]];
    if (first_of_piece[piece] < 0) first_of_piece[piece] = triangle;
    if (open[piece] > 0.05F * sharp[piece]) patches.join(triangle, first_of_piece[piece]);
  }
  return patches.labels();
}

struct Patch {
  int label = 0;
  float area = 0;
  std::vector<int> triangles;
};

std::vector<Patch> largest_first(const Surface& surface, std::span<const int> labels) {
  std::vector<Patch> patches(label_count(labels));
  for (int triangle = 0; triangle < labels.size(); ++triangle) {
    Patch& patch = patches[labels[triangle]];
    patch.label = labels[triangle];
    patch.area += length(area_normal(surface.positions, surface.triangles[triangle]));
    patch.triangles.push_back(triangle);
  }
  std::ranges::stable_sort(patches, std::greater{}, &Patch::area);
  return patches;
}

}  // namespace

std::vector<Box> piece_bounds(std::span<const Vec3> positions, std::span<const int> labels) {
  std::vector<Box> boxes(label_count(labels));
  for (int vertex = 0; vertex < positions.size(); ++vertex) boxes[labels[vertex]].include(positions[vertex]);
  return boxes;
}

// A patch of a buckle's size faces mostly one way, and a solid thing does not.
std::vector<bool> find_trim(const Surface& garment, std::span<const int> labels) {
  const std::vector<Box> boxes = piece_bounds(garment.positions, labels);
  std::vector<Vec4> facings(boxes.size());
  for (const Triangle& t : garment.triangles) {
    const Vec3 normal = area_normal(garment.positions, t);
    facings[labels[t[0]]] = facings[labels[t[0]]] + extend(normal, length(normal));
  }
  std::vector<bool> trim(boxes.size());
  for (int piece = 0; piece < trim.size(); ++piece) {
    const bool is_solid = length(facings[piece].xyz()) < 0.5F * facings[piece].w;
    trim[piece] = length(boxes[piece].size()) <= (is_solid ? largest_buckle : largest_button);
  }
  return trim;
}

std::vector<Triangle> single_sheet(const Surface& garment) {
  const SurfaceIndex index(without_clutter(garment));
  const Surface& surface = index.surface();
  const std::vector<int> pieces = find_pieces(surface), labels = find_patches(surface, pieces);
  const std::vector<bool> trim = find_trim(surface, pieces);

  std::vector<bool> kept(label_count(labels));
  const SurfaceIndex::Filter is_kept = [&](int triangle) { return kept[labels[triangle]]; };
  const auto is_covered = [&](const Patch& patch) {
    float bare = 0;
    for (const int triangle : patch.triangles) {
      if (index.nearest(centre(surface, triangle), thickest_cloth, is_kept)) continue;
      bare += length(area_normal(surface.positions, surface.triangles[triangle]));
      if (bare > 0.1F * patch.area) return false;
    }
    return true;
  };

  std::vector<Triangle> sheet;
  for (const Patch& patch : largest_first(surface, labels)) {
    const bool is_trim = trim[pieces[surface.triangles[patch.triangles[0]][0]]];
    if (!sheet.empty() && (is_trim || is_covered(patch))) continue;
    kept[patch.label] = true;
    for (const int triangle : patch.triangles) sheet.push_back(surface.triangles[triangle]);
  }
  orient(sheet);
  return sheet;
}

}  // namespace sartor
