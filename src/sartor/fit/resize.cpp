#include "sartor/fit/resize.hpp"

#include "sartor/geometry/smooth_field.hpp"
#include "sartor/geometry/topology.hpp"

namespace sartor {
namespace {

// All in metres.
constexpr float top_band = 0.05F, widest_cuff = 0.3F, bunching_length = 0.45F, blocked_depth = 0.004F;
constexpr float loosest_sleeve = 0.06F, centring_spread = 0.15F;

std::vector<std::vector<int>> find_openings(const Edges& edges, int vertex_count) {
  Partition loops(vertex_count);
  std::vector<int> border;
  for (int edge = 0; edge < edges.size(); ++edge) {
    if (edges.sides_on(edge).size() != 1) continue;
    loops.join(edges.ends[edge][0], edges.ends[edge][1]);
    border.insert(border.end(), edges.ends[edge].begin(), edges.ends[edge].end());
  }
  std::map<int, std::vector<int>> by_loop;
  for (const int vertex : border) by_loop[loops.find(vertex)].push_back(vertex);
  std::vector<std::vector<int>> openings;
  for (auto& [loop, vertices] : by_loop) openings.push_back(std::move(vertices));
  return openings;
}

// Scaling would take a sleeve off a bent arm, so it goes in small steps, each of which centres the sleeves again.
std::vector<Vec3> scale(const Surface& sheet, Vec3 centre, float size, const Wearer& wearer) {
  const int steps = 1 + static_cast<int>(std::abs(std::log(size)) / 0.02F);
  const std::vector<SkinSpot> before = wearer.locate(sheet.positions);
  std::vector<float> pulls = vertex_areas(sheet);
  for (float& pull : pulls) pull = (pull + 1e-9F) / square(centring_spread);
  SmoothField field(sheet, {});
  std::vector<Vec3> positions = sheet.positions, moves(positions.size());
  for (int step = 0; step < steps; ++step) {
    for (Vec3& position : positions) position = mix(centre, position, std::pow(size, 1.0F / steps));
    const std::vector<SkinSpot> spots = wearer.locate(positions);
    for (int vertex = 0; vertex < spots.size(); ++vertex) {
      const bool is_sleeve =
          wearer.skin().on_arm[wearer.vertex_at(before[vertex])] && before[vertex].gap < loosest_sleeve;
      moves[vertex] = is_sleeve ? spots[vertex].normal * (before[vertex].gap - spots[vertex].gap) : Vec3{};
    }
    moves = field.solve(pulls, moves);
    for (int vertex = 0; vertex < moves.size(); ++vertex) positions[vertex] += moves[vertex];
  }
  return positions;
}

}  // namespace

std::vector<Vec3> resize(const Surface& sheet, float size, const Wearer& wearer) {
  const float highest_point = bounds(sheet.positions).high.y, floor = bounds(wearer.skin().surface.positions).low.y;
  Box top;
  for (const Vec3 position : sheet.positions) {
    if (position.y > highest_point - top_band) top.include(position);
  }
  std::vector<Vec3> resized = scale(sheet, top.centre(), size, wearer);
  if (size < 1) return resized;

  const Edges edges = find_edges(sheet.triangles);
  for (const std::vector<int>& opening : find_openings(edges, std::ssize(resized))) {
    const Box before = bounds(pick(sheet.positions, opening)), after = bounds(pick(resized, opening));
    Vec3 way_back{0, std::max(std::min(floor + 0.01F, before.low.y) - after.low.y, 0.0F), 0};
    const bool is_cuff =
        length(before.size()) < widest_cuff &&
        highest_point - before.centre().y + std::abs(before.centre().x - top.centre().x) > bunching_length;
    for (int step = 1; is_cuff && step <= 4; ++step) {
      const auto is_blocked = [&](int vertex) {
        return wearer.locate(resized[vertex] + (before.centre() - after.centre()) * (1 - step / 4.0F)).gap <
               -blocked_depth;
      };
      if (std::ranges::any_of(opening, is_blocked)) way_back = before.centre() - after.centre();
    }
    if (way_back == Vec3{}) continue;
    const std::vector<float> distances = path_lengths(sheet, edges, opening, bunching_length);
    for (int vertex = 0; vertex < resized.size(); ++vertex)
      resized[vertex] += way_back * std::max(1 - distances[vertex] / bunching_length, 0.0F);
  }
  return resized;
}

}  // namespace sartor
