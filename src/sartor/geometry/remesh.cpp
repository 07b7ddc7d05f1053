#include "sartor/geometry/remesh.hpp"

#include "sartor/core/parallel.hpp"
#include "sartor/geometry/subdivide.hpp"
#include "sartor/geometry/surface_index.hpp"
#include "sartor/geometry/topology.hpp"

namespace sartor {
namespace {

// Edges with one triangle, or with more than two, are the lines that the new mesh must follow.
bool is_line(const Edges& edges, int edge) { return edges.sides_on(edge).size() != 2; }

Surface lines_as_slivers(const Surface& surface) {
  const Edges edges = find_edges(surface.triangles);
  Surface lines{surface.positions, {}};
  for (int edge = 0; edge < edges.size(); ++edge) {
    const auto [a, b] = edges.ends[edge];
    if (is_line(edges, edge)) lines.triangles.push_back({a, b, b});
  }
  return lines;
}

enum class Role { inner, line, corner };

// The neighbourhood of each vertex, good until the first edit that touches it.
struct Rings {
  Edges edges;
  std::vector<int> starts, sides;  // The sides that leave each vertex, one for each of its triangles.
  std::vector<Role> roles;
  std::vector<std::array<int, 2>> along;  // A line vertex's neighbours on its line.

  explicit Rings(const Surface& surface) : edges(find_edges(surface.triangles)) {
    const std::size_t count = surface.positions.size();
    starts.resize(count + 2);
    sides.resize(edges.sides.size());
    for (int side = 0; side < sides.size(); ++side) ++starts[corner(surface.triangles, side, 0) + 2];
    for (int vertex = 2; vertex < starts.size(); ++vertex) starts[vertex] += starts[vertex - 1];
    for (int side = 0; side < sides.size(); ++side) sides[starts[corner(surface.triangles, side, 0) + 1]++] = side;

    std::vector<int> line_counts(count);
    along.resize(count);
    for (int edge = 0; edge < edges.size(); ++edge) {
      if (!is_line(edges, edge)) continue;
      const auto [a, b] = edges.ends[edge];
      along[a][line_counts[a]++ % 2] = b;
      along[b][line_counts[b]++ % 2] = a;
    }
    roles.resize(count, Role::inner);
    const std::vector<Vec3>& p = surface.positions;
    for (int v = 0; v < count; ++v) {
      if (line_counts[v] == 0) continue;
      const float turn = dot(normalize(p[v] - p[along[v][0]]), normalize(p[along[v][1]] - p[v]));
      roles[v] = line_counts[v] == 2 && turn > std::cos(radians(45)) ? Role::line : Role::corner;
    }
  }

  std::span<const int> leaving(int vertex) const {
    return {sides.data() + starts[vertex], sides.data() + starts[vertex + 1]};
  }
};

class Remesher {
 public:
  explicit Remesher(const Surface& source)
      : source_pieces_(find_pieces(source)),
        source_(source),
        source_lines_(lines_as_slivers(source)),
        mesh_(source),
        pieces_(source_pieces_) {}

  int vertex_count() const { return static_cast<int>(mesh_.positions.size()); }
  Remeshed result() { return {std::move(mesh_), std::move(pieces_)}; }

  void improve(float edge_length) {
    while (split_longer_than(edge_length * 4 / 3)) {
    }
    while (collapse_shorter_than(edge_length * 4 / 5, edge_length * 4 / 3) > vertex_count() / 100) {
    }
    flip();
    relax(edge_length);
  }

  bool split_longer_than(float limit) {
    const std::vector<std::array<int, 2>> halved = split_long_edges(mesh_, limit).halved;
    for (const auto [a, b] : halved) pieces_.push_back(pieces_[a]);
    return !halved.empty();
  }

  // Moves each vertex toward the middle of its neighbours, and then back on to the source.
  void relax(float edge_length) {
    const Rings rings(mesh_);
    const std::vector<Vec3> old = mesh_.positions;
    parallel_for(vertex_count(), 256, [&](int vertex) {
      const Role role = rings.roles[vertex];
      if (role == Role::corner) return;
      Vec3 step, normal;
      if (role == Role::line) {
        const Vec3 before = old[rings.along[vertex][0]], after = old[rings.along[vertex][1]];
        const Vec3 tangent = normalize(after - before);
        step = tangent * dot(tangent, mix(before, after, 0.5F) - old[vertex]) * 0.5F;
      } else {
        float weight = 1e-20F;
        for (const int side : rings.leaving(vertex)) {
          const Triangle& t = mesh_.triangles[side / 3];
          const Vec3 face = area_normal(old, t);
          step += (centroid(old, t) - old[vertex]) * length(face);
          weight += length(face);
          normal += face;
        }
        normal = normalize(normal);
        step = (step - normal * dot(normal, step)) * (1.3F / weight);
      }
      const SurfaceIndex& home = role == Role::line ? source_lines_ : source_;
      const SurfacePoint landing = home.nearest(old[vertex] + step, edge_length, [&](int triangle) {
        return source_pieces_[home.surface().triangles[triangle][0]] == pieces_[vertex];
      });
      if (landing) mesh_.positions[vertex] = landing.position;
    });
  }

 private:
  int corner_of(int side, int step) const { return corner(mesh_.triangles, side, step); }

  // Whether `from` can be merged into `to`, at `place`, without a pinch, a fold or an overlong edge.
  bool can_collapse(const Rings& rings, int edge, int from, int to, Vec3 place, float longest) const {
    const auto sides = rings.edges.sides_on(edge);
    const auto is_opposite = [&](int v) {
      return std::ranges::any_of(sides, [&](int s) { return corner_of(s, 2) == v; });
    };
    const auto touches_to = [&](int v) {
      return std::ranges::any_of(rings.leaving(to),
                                 [&](int s) { return corner_of(s, 1) == v || corner_of(s, 2) == v; });
    };
    for (const int side : sides) {
      const int apex = corner_of(side, 2);
      if (rings.leaving(apex).size() <= (rings.roles[apex] == Role::inner ? 3 : 1)) return false;
    }
    for (const int end : {from, to}) {
      for (const int side : rings.leaving(end)) {
        const int b = corner_of(side, 1), c = corner_of(side, 2), other = from + to - end;
        if (b == other || c == other) continue;
        const Vec3 old = mesh_.positions[end], pb = mesh_.positions[b], pc = mesh_.positions[c];
        if (std::max(distance(place, pb), distance(place, pc)) > longest) return false;
        const Vec3 before = cross(pb - old, pc - old), after = cross(pb - place, pc - place);
        if (dot(before, after) < 0.2F * length(before) * length(after)) return false;
        if (end == from && ((touches_to(b) && !is_opposite(b)) || (touches_to(c) && !is_opposite(c)))) return false;
      }
    }
    return true;
  }

  // One sweep, shortest edges first, over edges whose neighbourhoods do not overlap. Returns how many went.
  int collapse_shorter_than(float shortest, float longest) {
    const Rings rings(mesh_);
    std::vector<std::pair<float, int>> candidates;
    for (int edge = 0; edge < rings.edges.size(); ++edge) {
      const auto [a, b] = rings.edges.ends[edge];
      const float span = distance(mesh_.positions[a], mesh_.positions[b]);
      if (span < shortest) candidates.emplace_back(span, edge);
    }
    std::ranges::sort(candidates);

    std::vector<bool> touched(vertex_count());
    int collapsed = 0;
    for (const auto [span, edge] : candidates) {
      auto [from, to] = rings.edges.ends[edge];
      if (touched[from] || touched[to]) continue;
      if (rings.roles[from] > rings.roles[to]) std::swap(from, to);
      const bool tiny = span < 0.4F * shortest;  // Worth losing a corner for.
      if (rings.roles[from] != Role::inner && !is_line(rings.edges, edge)) continue;
      if (rings.roles[from] == Role::corner && !tiny) continue;
      const float share = rings.roles[from] == rings.roles[to] ? 0.5F : 1;
      const Vec3 place = mix(mesh_.positions[from], mesh_.positions[to], share);
      if (!can_collapse(rings, edge, from, to, place, tiny ? 1.3F * longest : longest)) continue;

      for (const int end : {from, to}) {
        for (const int side : rings.leaving(end)) {
          for (const int vertex : mesh_.triangles[side / 3]) touched[vertex] = true;
        }
      }
      for (const int side : rings.leaving(from)) mesh_.triangles[side / 3][side % 3] = to;
      mesh_.positions[to] = place;
      ++collapsed;
    }
    std::erase_if(mesh_.triangles, [](const Triangle& t) { return t[0] == t[1] || t[1] == t[2] || t[2] == t[0]; });
    pieces_ = pick(pieces_, compact(mesh_));
    return collapsed;
  }

  // Flips toward six triangles round an inner vertex and three on a border, or wherever the angles demand it.
  void flip() {
    const Rings rings(mesh_);
    const std::vector<Vec3>& p = mesh_.positions;
    std::vector<int> excess(p.size());
    for (int v = 0; v < p.size(); ++v) {
      excess[v] = static_cast<int>(rings.leaving(v).size()) - std::array{6, 3, 2}[static_cast<int>(rings.roles[v])];
    }
    // Positive when the angles at `c` and `d`, which face the edge ab, sum to less than a half turn.
    const auto slack = [&](int a, int b, int c, int d) {
      return dot(normalize(p[a] - p[c]), normalize(p[b] - p[c])) + dot(normalize(p[a] - p[d]), normalize(p[b] - p[d]));
    };

    std::vector<bool> changed(mesh_.triangles.size()), gained(p.size());
    for (int edge = 0; edge < rings.edges.size(); ++edge) {
      const auto sides = rings.edges.sides_on(edge);
      if (sides.size() != 2 || changed[sides[0] / 3] || changed[sides[1] / 3]) continue;
      const int a = corner_of(sides[0], 0), b = corner_of(sides[0], 1);
      const int c = corner_of(sides[0], 2), d = corner_of(sides[1], 2);
      if (corner_of(sides[1], 0) != b || c == d || (gained[c] && gained[d])) continue;
      const bool evens_out = excess[a] + excess[b] - excess[c] - excess[d] > 2;
      if (slack(a, b, c, d) > (evens_out ? 0.7F : -0.35F)) continue;
      if (std::ranges::binary_search(rings.edges.ends, std::array{std::min(c, d), std::max(c, d)})) continue;
      const Triangle left{a, d, c}, right{b, c, d};
      if (dot(normalize(area_normal(p, left)), normalize(area_normal(p, right))) < 0.3F) continue;

      mesh_.triangles[sides[0] / 3] = left;
      mesh_.triangles[sides[1] / 3] = right;
      changed[sides[0] / 3] = changed[sides[1] / 3] = gained[c] = gained[d] = true;
      --excess[a], --excess[b], ++excess[c], ++excess[d];
    }
  }

  std::vector<int> source_pieces_;
  SurfaceIndex source_, source_lines_;
  Surface mesh_;
  std::vector<int> pieces_;
};

}  // namespace

Remeshed remesh(const Surface& surface, int vertex_count) {
  // A fine mesh is a coarser one quartered, which is faster and more regular.
  constexpr int most_worth_improving = 16'000;
  int quarterings = 0;
  for (; vertex_count > most_worth_improving; vertex_count /= 4) ++quarterings;

  Remesher remesher(surface);
  const float even = even_edge_length(area(surface), vertex_count);
  float edge_length = even;
  for (int round = 0; round < 12; ++round) {
    remesher.improve(edge_length);
    const float surplus = static_cast<float>(remesher.vertex_count()) / vertex_count;
    if (round >= 1) edge_length = std::clamp(edge_length * std::pow(surplus, 0.6F), 0.7F * even, 1.4F * even);
  }
  for (; quarterings > 0; --quarterings) {
    remesher.split_longer_than(0);
    remesher.relax(edge_length);
  }
  return remesher.result();
}

}  // namespace sartor
