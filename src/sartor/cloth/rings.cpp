#include "sartor/cloth/rings.hpp"

namespace sartor {

std::vector<Entry> ring_entries(const Surface& surface) {
  using Arc = std::array<int, 2>;  // The far side of a triangle.
  std::vector<std::vector<Arc>> fans(surface.positions.size());
  for (const Triangle& t : surface.triangles) {
    for (int k = 0; k < 3; ++k) fans[t[k]].push_back({t[(k + 1) % 3], t[(k + 2) % 3]});
  }

  std::vector<Entry> entries;
  for (int vertex = 0; vertex < fans.size(); ++vertex) {
    std::vector<Arc>& arcs = fans[vertex];
    const auto opens = [&](Arc arc) {
      return std::ranges::count(arcs, arc[0], [](Arc other) { return other[1]; }) == 0;
    };
    // Where sheets meet there are several fans. The vertex itself goes between them, and spans no area with either.
    for (bool is_first = true; !arcs.empty(); is_first = false) {
      if (!is_first) entries.push_back({vertex, vertex, 0});
      auto arc = std::ranges::find_if(arcs, opens);
      if (arc == arcs.end()) arc = arcs.begin();
      entries.push_back({vertex, (*arc)[0], 0});
      while (arc != arcs.end()) {
        const int next = (*arc)[1];
        entries.push_back({vertex, next, 0});
        arcs.erase(arc);
        arc = std::ranges::find(arcs, next, [](Arc other) { return other[0]; });
      }
    }
  }
  return entries;
}

}  // namespace sartor
