#include "sartor/geometry/weld.hpp"

#include <bit>
#include <cstdint>

namespace sartor {

Welded weld(const Surface& surface, float tolerance) {
  // A hash grid whose cells are much wider than the tolerance, so that most points look in only one.
  const double cell = 16.0 * tolerance;
  const auto cell_of = [&](float x) { return static_cast<std::int64_t>(std::floor(x / cell + 0.37)); };
  std::vector<int> first(std::bit_ceil(2 * surface.positions.size() + 1), -1), next;
  const auto bucket = [&](std::uint64_t x, std::uint64_t y, std::uint64_t z) -> int& {
    return first[((x * 0x9E3779B97F4A7C15 + y * 0xC2B2AE3D27D4EB4F + z * 0x165667B19E3779F9) >> 32) % first.size()];
  };

  Welded welded;
  std::vector<Vec3>& kept = welded.surface.positions;
  const auto find = [&](Vec3 p) {
    for (auto x = cell_of(p.x - tolerance); x <= cell_of(p.x + tolerance); ++x) {
      for (auto y = cell_of(p.y - tolerance); y <= cell_of(p.y + tolerance); ++y) {
        for (auto z = cell_of(p.z - tolerance); z <= cell_of(p.z + tolerance); ++z) {
          for (int other = bucket(x, y, z); other >= 0; other = next[other]) {
            if (distance(kept[other], p) <= tolerance) return other;
          }
        }
      }
    }
    return -1;
  };
  for (const Vec3 p : surface.positions) {
    int vertex = find(p);
    if (vertex < 0) {
      vertex = static_cast<int>(kept.size());
      kept.push_back(p);
      welded.original.push_back(static_cast<int>(welded.merged.size()));
      int& head = bucket(cell_of(p.x), cell_of(p.y), cell_of(p.z));
      next.push_back(head);
      head = vertex;
    }
    welded.merged.push_back(vertex);
  }
  for (const Triangle& t : surface.triangles) {
    const int a = welded.merged[t[0]], b = welded.merged[t[1]], c = welded.merged[t[2]];
    if (a != b && b != c && c != a) welded.surface.triangles.push_back({a, b, c});
  }
  return welded;
}

}  // namespace sartor
