#include "sartor/geometry/laplacian.hpp"

#include <numeric>

#include "sartor/geometry/topology.hpp"

namespace sartor {

std::vector<Link> cotangent_links(const Surface& surface) {
  const Edges edges = find_edges(surface.triangles);
  std::vector<Link> links;
  links.reserve(edges.size());
  for (int edge = 0; edge < edges.size(); ++edge) {
    const auto [a, b] = edges.ends[edge];
    float weight = 0;
    for (const int side : edges.sides_on(edge)) {
      const Vec3 apex = surface.positions[corner(surface.triangles, side, 2)];
      const Vec3 u = surface.positions[a] - apex, v = surface.positions[b] - apex;
      weight += dot(u, v) / (2 * length(cross(u, v)) + 1e-20F);
    }
    links.push_back({a, b, std::clamp(weight, 0.0F, 100.0F)});
  }
  return links;
}

Neighbours::Neighbours(int count, std::span<const Link> links)
    : starts(count + 1), vertices(2 * links.size()), weights(vertices.size()) {
  for (const Link& link : links) ++starts[link.a], ++starts[link.b];
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  for (const auto [a, b, weight] : links) {
    for (const auto& [from, to] : {std::pair{a, b}, {b, a}}) {
      vertices[--starts[from]] = to;
      weights[starts[from]] = weight;
    }
  }
}

}  // namespace sartor
