#include "sartor/builtin/cage.hpp"

#include <cstdint>
#include <unordered_map>

namespace sartor::builtin {
namespace {

struct Edges {
  std::vector<std::array<int, 2>> ends;
  std::vector<Quad> of_quad;  // Edge k leaves corner k.
};

Edges number_edges(const std::vector<Quad>& quads) {
  Edges edges;
  std::unordered_map<std::int64_t, int> numbers;
  for (const Quad& quad : quads) {
    Quad& sides = edges.of_quad.emplace_back();
    for (int k = 0; k < 4; ++k) {
      const auto [a, b] = std::minmax(quad[k], quad[(k + 1) % 4]);
      const auto [place, is_new] = numbers.try_emplace(std::int64_t{a} << 32 | b, edges.ends.size());
      if (is_new) edges.ends.push_back({a, b});
      sides[k] = place->second;
    }
  }
  return edges;
}

// Values for the old vertices, then for the edges, then for the quads.
std::vector<Vec3> refine(const std::vector<Vec3>& values, const std::vector<Quad>& quads, const Edges& edges) {
  const std::size_t first_edge = values.size(), first_quad = first_edge + edges.ends.size();
  std::vector<Vec3> fine(first_quad + quads.size());
  std::vector<float> valences(values.size());
  for (std::size_t q = 0; q < quads.size(); ++q) {
    const Quad& quad = quads[q];
    const Vec3 centre = (values[quad[0]] + values[quad[1]] + values[quad[2]] + values[quad[3]]) / 4;
    fine[first_quad + q] = centre;
    for (int k = 0; k < 4; ++k) {
      fine[first_edge + edges.of_quad[q][k]] += (centre + values[quad[k]]) / 4;
      fine[quad[k]] += centre + values[quad[(k + 1) % 4]];
      ++valences[quad[k]];
    }
  }
  for (std::size_t v = 0; v < values.size(); ++v) {
    fine[v] = (fine[v] / valences[v] + values[v] * (valences[v] - 2)) / valences[v];
  }
  return fine;
}

}  // namespace

Loop add_vertices(Cage& cage, std::span<const Vec3> positions, Vec3 tag) {
  Loop added;
  for (const Vec3 position : positions) {
    added.push_back(cage.positions.size());
    cage.positions.push_back(position);
    cage.tags.push_back(tag);
  }
  return added;
}

Loop extrude(Cage& cage, const Loop& from, std::span<const Vec3> positions, Vec3 tag) {
  Loop to = add_vertices(cage, positions, tag);
  for (std::size_t k = 0; k < from.size(); ++k) {
    const std::size_t next = (k + 1) % from.size();
    cage.quads.push_back({from[next], from[k], to[k], to[next]});
  }
  return to;
}

void cap(Cage& cage, const Loop& loop) {
  for (std::size_t a = 0, b = loop.size() - 1; a + 1 < b; ++a, --b) {
    cage.quads.push_back({loop[b], loop[b - 1], loop[a + 1], loop[a]});
  }
}

void mirror(Cage& cage) {
  const Cage half = cage;
  std::vector<int> twins;
  for (int v = 0; v < half.positions.size(); ++v) {
    const Vec3 twin = half.positions[v] * Vec3{-1, 1, 1};
    twins.push_back(twin.x == 0 ? v : add_vertices(cage, {&twin, 1}, half.tags[v]).front());
  }
  for (const auto& [a, b, c, d] : half.quads) cage.quads.push_back({twins[a], twins[d], twins[c], twins[b]});
}

Cage subdivide(const Cage& cage) {
  const Edges edges = number_edges(cage.quads);
  Cage fine{refine(cage.positions, cage.quads, edges), refine(cage.tags, cage.quads, edges)};
  const int first_edge = cage.positions.size(), first_quad = first_edge + edges.ends.size();
  for (int q = 0; q < cage.quads.size(); ++q) {
    const Quad& sides = edges.of_quad[q];
    for (int k = 0; k < 4; ++k) {
      fine.quads.push_back({cage.quads[q][k], first_edge + sides[k], first_quad + q, first_edge + sides[(k + 3) % 4]});
    }
  }
  return fine;
}

Surface triangulate(const Cage& cage) {
  Surface surface{cage.positions};
  const std::vector<Vec3>& p = cage.positions;
  for (const auto& [a, b, c, d] : cage.quads) {
    if (distance(p[a], p[c]) < distance(p[b], p[d])) {
      surface.triangles.insert(surface.triangles.end(), {{a, b, c}, {a, c, d}});
    } else {
      surface.triangles.insert(surface.triangles.end(), {{a, b, d}, {b, c, d}});
    }
  }
  return surface;
}

}  // namespace sartor::builtin
