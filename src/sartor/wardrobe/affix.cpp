#include "sartor/wardrobe/affix.hpp"

#include "sartor/body/normal_follower.hpp"
#include "sartor/body/part_edits.hpp"
#include "sartor/core/error.hpp"
#include "sartor/core/parallel.hpp"
#include "sartor/geometry/topology.hpp"
#include "sartor/geometry/weld.hpp"

namespace sartor {
namespace {

constexpr float copy_tolerance = 1.5e-4F;  // m. A file with four decimals rounds by nearly this much.
constexpr int fewest_copies = 3;

// For each point, the skin's vertex that it is a copy of, or -1.
std::vector<int> find_copies(std::span<const Vec3> points, const Wearer& wearer) {
  std::vector<int> copies(points.size(), -1);
  parallel_for(std::ssize(points), 256, [&](int index) {
    const int vertex = wearer.nearest_vertex(points[index], copy_tolerance);
    if (vertex >= 0 && distance(points[index], wearer.skin().surface.positions[vertex]) <= copy_tolerance)
      copies[index] = vertex;
  });
  return copies;
}

// The skin's triangles whose corners are all copied, and each other copy as a triangle with no size.
std::vector<Triangle> copied_patches(const Surface& skin, const std::vector<bool>& is_copied) {
  std::vector<Triangle> patches;
  std::vector<bool> is_alone = is_copied;
  for (const Triangle& t : skin.triangles) {
    if (!is_copied[t[0]] || !is_copied[t[1]] || !is_copied[t[2]]) continue;
    patches.push_back(t);
    for (const int vertex : t) is_alone[vertex] = false;
  }
  for (int vertex = 0; vertex < is_alone.size(); ++vertex) {
    if (is_alone[vertex]) patches.push_back({vertex, vertex, vertex});
  }
  return patches;
}

// The skin's triangles that a piece stands in for: those that its seams fence off. A seam is
// a border of the piece that runs along edges of the skin.
std::vector<bool> find_replaced(const Mesh& mesh, std::span<const int> copies, const Surface& skin) {
  std::vector<bool> replaced(skin.triangles.size());
  if (std::ranges::count(copies, -1) == copies.size()) return replaced;
  const Welded welded = weld(mesh);
  const Surface& piece = welded.surface;
  const Edges own = find_edges(piece.triangles), edges = find_edges(skin.triangles);
  const auto skin_edge = [&](int edge) {
    const int a = copies[welded.original[own.ends[edge][0]]], b = copies[welded.original[own.ends[edge][1]]];
    const auto found = std::ranges::equal_range(edges.ends, std::array{std::min(a, b), std::max(a, b)});
    return found.empty() ? -1 : static_cast<int>(found.begin() - edges.ends.begin());
  };

  std::vector<bool> is_seam(edges.size());
  std::vector<std::pair<int, float>> votes;  // For a triangle of the skin: positive if the piece lies on its side.
  for (int edge = 0; edge < own.size(); ++edge) {
    const int seam = own.sides_on(edge).size() == 1 ? skin_edge(edge) : -1;
    if (seam < 0) continue;
    is_seam[seam] = true;
    const Vec3 a = skin.positions[edges.ends[seam][0]], along = normalize(skin.positions[edges.ends[seam][1]] - a);
    const auto away = [&](const Surface& surface, int side) {
      return normalize(cross(along, surface.positions[corner(surface.triangles, side, 2)] - a));
    };
    for (const int side : edges.sides_on(seam))
      votes.emplace_back(side / 3, dot(away(skin, side), away(piece, own.sides_on(edge)[0])));
  }
  Partition regions(std::ssize(skin.triangles));
  for (int edge = 0; edge < edges.size(); ++edge) {
    for (const int side : edges.sides_on(edge)) {
      if (!is_seam[edge]) regions.join(side / 3, edges.sides_on(edge)[0] / 3);
    }
  }
  // A seam that does not close has the same region on both sides, and their votes cancel.
  std::vector<float> tallies(skin.triangles.size()), turnouts(tallies.size());
  for (const auto [triangle, vote] : votes)
    tallies[regions.find(triangle)] += vote, turnouts[regions.find(triangle)] += std::abs(vote);
  for (int triangle = 0; triangle < replaced.size(); ++triangle)
    replaced[triangle] = tallies[regions.find(triangle)] > 0.5F * turnouts[regions.find(triangle)];
  return replaced;
}

// Where a piece meets skin it is shaded as the skin is, under every key.
void share_normals(Part& part, std::span<const int> copies, const Body& body, const Skin& skin) {
  for (int vertex = 0; vertex < part.mesh.normals.size(); ++vertex) {
    if (copies[vertex] < 0) continue;
    const Part& source = body.parts[skin.sources[copies[vertex]][0]];
    const int original = skin.sources[copies[vertex]][1];
    if (source.mesh.normals.empty() || dot(source.mesh.normals[original], part.mesh.normals[vertex]) < 0.7F) continue;
    part.mesh.normals[vertex] = source.mesh.normals[original];
    for (ShapeKey& key : part.keys) {
      const ShapeKey* theirs = find_key(source.keys, key.name);
      if (theirs != nullptr) key.normals[vertex] = theirs->normals.empty() ? Vec3{} : theirs->normals[original];
    }
  }
}

}  // namespace

Affixed affix(const Garment& garment, const Body& body, const Wearer& wearer) {
  const Skin& skin = wearer.skin();
  std::vector<bool> is_copied(skin.surface.positions.size());
  std::vector<int> copies = find_copies(garment.part.mesh.positions, wearer);
  for (const std::vector<int>& found : {copies, find_copies(garment.loose_points, wearer)}) {
    for (const int vertex : found) {
      if (vertex >= 0) is_copied[vertex] = true;
    }
  }
  if (std::ranges::count(is_copied, true) < fewest_copies)
    throw Error(
        "has no copies of the body's vertices to be affixed by; they must be where the body has them with no key set");

  Affixed affixed{garment.part};
  Part& part = affixed.part;
  affixed.kept = drop_unused_vertices(part);
  copies = pick(copies, affixed.kept);
  std::vector<Vec3>& positions = part.mesh.positions;

  const std::vector<Triangle> patches = copied_patches(skin.surface, is_copied);
  const BlendTree tree(without_keys({skin.surface.positions, patches}));
  std::vector<std::pair<Triangle, Vec3>> leads(positions.size());
  affixed.influences.resize(positions.size());
  parallel_for(std::ssize(positions), 256, [&](int vertex) {
    const int copy = copies[vertex];
    const TreeHit hit = copy < 0 ? tree.nearest(positions[vertex]) : TreeHit{};
    if (copy < 0 && !hit) throw Error("has vertices that are nowhere near the body");
    if (copy >= 0) positions[vertex] = skin.surface.positions[copy];
    leads[vertex] = copy < 0 ? std::pair(patches[hit.triangle], hit.barycentric)
                             : std::pair(Triangle{copy, copy, copy}, Vec3{1, 0, 0});
    affixed.influences[vertex] = interpolate_influences(skin.influences, leads[vertex].first, leads[vertex].second);
  });
  for (const ShapeKey& theirs : skin.keys) {
    ShapeKey key{theirs.name, {}, {}, theirs.weight};
    for (const auto& [corners, shares] : leads) key.positions.push_back(interpolate(theirs.positions, corners, shares));
    const bool moves = std::ranges::any_of(key.positions, [](Vec3 offset) { return offset != Vec3{}; });
    if (moves && find_key(part.keys, key.name) == nullptr) part.keys.push_back(std::move(key));
  }
  add_key_normals(part);
  share_normals(part, copies, body, skin);

  const std::vector<bool> replaced = find_replaced(part.mesh, copies, skin.surface);
  part.binding = make_binding(positions, body, wearer);
  part.binding->replaces = std::ranges::count(replaced, true) > 0;
  if (part.binding->replaces) cover(*part.binding, replaced, body, skin);
  return affixed;
}

}  // namespace sartor
