#include "sartor/fit/hang.hpp"

#include "sartor/geometry/topology.hpp"

namespace sartor {
namespace {

// Shares of the body's height.
constexpr float crotch = 0.45F, waist = 0.62F;
// How far cloth may draw in as it falls.
constexpr float hanging_slope = 0.12F;
constexpr float clinging_slope = 1;
constexpr float hem_pull = 6;  // For each metre of it.

// Trousers are held in by their crotch, which is the first thing overhead between the legs.
bool is_trousers(const Surface& sheet, const Wearer& wearer, Vec3 middle, const Box& body) {
  const BlendTree tree(without_keys(sheet));
  int crossings = 0;
  for (const float forward : {-0.04F, -0.02F, 0.0F, 0.02F, 0.04F}) {
    const Vec3 from{middle.x, body.low.y + 0.25F * body.size().y, middle.z + forward};
    const float skin = wearer.cast(from, {0, 1, 0}).distance;
    crossings += std::isfinite(skin) && tree.cast(from, {0, 1, 0}, {}, skin + 0.02F) ? 1 : 0;
  }
  return crossings >= 3;
}

// From the top down. `outward` is zero where cloth does not hang.
std::vector<Fall> list_falls(const Surface& sheet, std::span<const Vec3> outward, std::span<const float> slopes) {
  const Edges edges = find_edges(sheet.triangles);
  std::vector<Fall> falls;
  for (int edge = 0; edge < edges.size(); ++edge) {
    auto [from, to] = edges.ends[edge];
    if (sheet.positions[from].y < sheet.positions[to].y) std::swap(from, to);
    const Vec3 step = sheet.positions[to] - sheet.positions[from], out = normalize(outward[from] + outward[to]);
    const float flare = dot(step, out), sideways = length((step - out * flare) * Vec3{1, 0, 1});
    if (outward[from] == Vec3{} || outward[to] == Vec3{} || sideways >= -step.y * 0.7F) continue;
    falls.push_back({from, to, out, slopes[to] * -step.y + 0.5F * std::max(flare, 0.0F) + 0.3F * sideways});
  }
  std::ranges::stable_sort(falls, std::greater{}, [&](const Fall& fall) { return sheet.positions[fall.from].y; });
  return falls;
}

// The vertices of each border that goes round the body, about level, with the cloth above it: both ends of each edge.
std::vector<std::vector<int>> find_hems(const Surface& sheet, std::span<const Fall> falls) {
  const Edges edges = find_edges(sheet.triangles);
  std::vector<bool> hangs(sheet.positions.size());
  for (const Fall& fall : falls) hangs[fall.to] = true;
  Partition loops(std::ssize(hangs));
  std::vector<std::array<int, 2>> lower_edges;
  for (int edge = 0; edge < edges.size(); ++edge) {
    const auto [a, b] = edges.ends[edge];
    if (edges.sides_on(edge).size() != 1) continue;
    const Vec3 along = normalize(sheet.positions[b] - sheet.positions[a]);
    const float inner = sheet.positions[corner(sheet.triangles, edges.sides_on(edge)[0], 2)].y;
    loops.join(a, b);
    if (hangs[a] && std::abs(along.y) < 0.5F && inner > (sheet.positions[a].y + sheet.positions[b].y) / 2)
      lower_edges.push_back({a, b});
  }
  std::map<int, std::vector<int>> hems;
  for (const auto [a, b] : lower_edges) hems[loops.find(a)].insert(hems[loops.find(a)].end(), {a, b});
  std::vector<std::vector<int>> level;
  for (auto& [loop, vertices] : hems) {
    const Vec3 size = bounds(pick(sheet.positions, vertices)).size();
    if (size.x > 0.2F && size.y < 0.4F * size.x) level.push_back(std::move(vertices));
  }
  return level;
}

// Cloth near a hem rises or falls with the hem as a whole.
void level(KeyTable& motion, const Surface& sheet, std::span<const int> hem) {
  constexpr float reach = 0.25F;  // m.
  const std::vector<float> distances = path_lengths(sheet, find_edges(sheet.triangles), hem, reach);
  for (int column = 1; column < motion.columns(); ++column) {
    float mean = 0;
    for (const int vertex : hem) mean += motion.get(vertex, column).y / hem.size();
    std::vector<float> corrections;
    for (const int vertex : hem) corrections.push_back(mean - motion.get(vertex, column).y);
    for (int vertex = 0; vertex < distances.size(); ++vertex) {
      if (distances[vertex] >= reach) continue;
      float sum = 0, total = 0;
      for (std::size_t at = 0; at < hem.size(); at += hem.size() / 64 + 1) {
        const float weight = 1 / square(length_squared(sheet.positions[hem[at]] - sheet.positions[vertex]) + 1e-4F);
        sum += weight * corrections[at], total += weight;
      }
      motion.add(vertex, column, {0, sum / total * smoothstep(reach, 0, distances[vertex]), 0});
    }
  }
}

}  // namespace

std::vector<Fall> find_falls(const Surface& sheet, std::span<const SkinSpot> spots, const Wearer& wearer) {
  const Box body = bounds(wearer.skin().surface.positions);
  const auto height = [&](float y) { return (y - body.low.y) / body.size().y; };
  std::vector<int> trunk;
  for (int vertex = 0; vertex < spots.size(); ++vertex) {
    const int nearest = wearer.vertex_at(spots[vertex]);
    // A wide skirt may pass nearer to a hand than to a leg.
    const bool is_sleeve = wearer.skin().on_arm[nearest] && spots[vertex].distance < 0.06F;
    if (!is_sleeve && !wearer.skin().on_head[nearest]) trunk.push_back(vertex);
  }
  Box under;
  for (const int vertex : trunk) {
    if (!wearer.skin().on_arm[wearer.vertex_at(spots[vertex])]) under.include(spots[vertex].position);
  }
  if (!(height(under.high.y) > crotch) || is_trousers(sheet, wearer, under.centre(), body)) return {};

  std::vector<Vec3> outward(spots.size());
  std::vector<float> slopes(spots.size());
  for (const int vertex : trunk) {
    outward[vertex] = normalize((sheet.positions[vertex] - under.centre()) * Vec3{1, 0, 1});
    // Above the waist a close garment is drawn in under the bust. Below it, nothing holds cloth in.
    const float looseness = std::max(smoothstep(0.006F, 0.02F, spots[vertex].gap),
                                     smoothstep(waist + 0.03F, waist - 0.03F, height(sheet.positions[vertex].y)));
    slopes[vertex] = mix(clinging_slope, hanging_slope, looseness);
  }
  return list_falls(sheet, outward, slopes);
}

void hang(std::vector<Vec3>& offsets, std::span<const Fall> falls) {
  for (const auto& [from, to, outward, loss] : falls)
    offsets[to] += outward * std::max(dot(offsets[from] - offsets[to], outward) - loss, 0.0F);
}

void level_hems(KeyTable& motion, std::span<float> pulls, const Surface& sheet, std::span<const Fall> falls) {
  for (const std::vector<int>& hem : find_hems(sheet, falls)) {
    level(motion, sheet, hem);
    for (int at = 0; at < hem.size(); ++at)
      pulls[hem[at]] += distance(sheet.positions[hem[at]], sheet.positions[hem[at ^ 1]]) * hem_pull;
  }
}

}  // namespace sartor
