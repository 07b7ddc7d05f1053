#include "sartor/fit/rigid.hpp"

#include "sartor/garment/sheet.hpp"
#include "sartor/geometry/topology.hpp"
#include "sartor/geometry/weld.hpp"

namespace sartor {
namespace {

constexpr float largest_plate = 0.5F;      // m across the diagonal.
constexpr float rigid_within = 3e-4F;      // m, that a piece may grow by as keys turn it.
constexpr float deepest_sinking = 0.001F;  // m.

Vec3 mean_of(std::span<const Vec3> values) {
  Vec3 sum;
  for (const Vec3 value : values) sum += value - values[0];
  return values[0] + sum / values.size();
}

std::vector<Vec3> centred(std::vector<Vec3> points) {
  const Vec3 centre = mean_of(points);
  for (Vec3& point : points) point -= centre;
  return points;
}

// The ω for which ω × arms comes nearest to `moves`.
Vec3 best_turn(std::span<const Vec3> arms, std::span<const Vec3> moves) {
  Mat3 inertia = Mat3{} * 1e-10F;
  Vec3 torque;
  for (int index = 0; index < arms.size(); ++index) {
    const Vec3 r = arms[index];
    inertia = inertia + Mat3{} * dot(r, r) + Mat3{r * -r.x, r * -r.y, r * -r.z};
    torque += cross(r, moves[index]);
  }
  const float size = inertia.x.x + inertia.y.y + inertia.z.z;
  return inverse(inertia * (1 / size) + Mat3{} * 1e-4F) * (torque / size);
}

// Whether the skin under a piece faces all ways.
bool wraps(std::span<const Vec3> outward) { return length(mean_of(outward)) < 0.5F; }

// Moves `hard`, or lets it grow, until none of it lies deeper than in `soft`.
void lift(std::vector<Vec3>& hard, std::span<const Vec3> soft, std::span<const Vec3> arms,
          std::span<const Vec3> outward) {
  const bool grows = wraps(outward);
  const Vec3 up = normalize(mean_of(outward));
  float amount = grows ? -infinity : 0;
  for (int index = 0; index < hard.size(); ++index) {
    const float depth = dot(soft[index] - hard[index], outward[index]) - deepest_sinking;
    const float gain = dot(grows ? arms[index] : up, outward[index]);
    if (gain > 0.5F * (grows ? length(arms[index]) : 1)) amount = std::max(amount, depth / gain);
  }
  // One that would still fit, or nearly, keeps its size.
  if (grows && !(amount > 0)) return;
  for (int index = 0; index < hard.size(); ++index) hard[index] += (grows ? arms[index] : up) * amount;
}

void harden_rest(std::vector<Vec3>& soft, std::vector<Vec3> arms, std::span<const Vec3> outward) {
  const Vec3 centre = mean_of(soft);
  std::vector<Vec3> moves(arms.size());
  for (int step = 0; step < 8; ++step) {
    for (int index = 0; index < arms.size(); ++index) moves[index] = soft[index] - centre - arms[index];
    const Vec3 turn = best_turn(arms, moves);
    if (length(turn) < 1e-6F) break;
    for (Vec3& arm : arms) arm = rotation_about(normalize(turn), length(turn)) * arm;
  }
  for (int index = 0; index < arms.size(); ++index) moves[index] = centre + arms[index];
  lift(moves, soft, arms, outward);
  soft = moves;
}

// No sum of the turns is longer than this.
float longest_sum(std::span<const Vec3> turns) {
  Vec3 positive, negative;
  for (const Vec3 turn : turns) positive += highest(turn, {}), negative += highest(-turn, {});
  return length(highest(positive, negative));
}

}  // namespace

std::vector<std::vector<int>> find_hard_pieces(const Garment& garment, const std::vector<bool>& chosen,
                                               const Wearer& wearer) {
  const Mesh& mesh = garment.part.mesh;
  const Welded welded = weld(mesh);
  const Surface& surface = welded.surface;
  const std::vector<int> pieces = find_pieces(surface);
  const std::vector<Box> boxes = piece_bounds(surface.positions, pieces);

  struct Tally {
    float area = 0, metal = 0, volume = 0;
    Vec3 facing, skin_facing;
  };
  std::vector<Tally> tallies(boxes.size());
  const float whole = 2 * area(mesh);
  float all_metal = 0;
  for (int face = 0; face < mesh.triangles.size(); ++face) {
    const int piece = pieces[welded.merged[mesh.triangles[face][0]]],
              material = mesh.materials.empty() ? -1 : mesh.materials[face];
    const Vec3 normal = area_normal(mesh.positions, mesh.triangles[face]),
               centre = centroid(mesh.positions, mesh.triangles[face]);
    const float metal = material >= 0 && garment.materials[material].metallic >= 0.5F ? length(normal) : 0;
    all_metal += metal;
    if (length(boxes[piece].size()) > largest_plate) continue;
    Tally& tally = tallies[piece];
    tally = {tally.area + length(normal), tally.metal + metal,
             tally.volume + dot(centre - boxes[piece].centre(), normal), tally.facing + normal,
             tally.skin_facing + wearer.locate(centre).normal * length(normal)};
  }
  // A plate is metal among cloth, or a thick closed shell on one side of the body. glTF makes anything metal by
  // default.
  std::vector<bool> is_hard = find_trim(surface, pieces);
  for (int piece = 0; piece < is_hard.size(); ++piece) {
    const auto [area, metal, volume, facing, skin_facing] = tallies[piece];
    const bool is_shell =
        length(facing) < 0.01F * area && std::abs(volume) > 0.003F * area && length(skin_facing) > 0.6F * area;
    if (area > 0.5F * whole)
      is_hard[piece] = false;
    else if (area > 0 && (is_shell || (metal > 0.5F * area && all_metal < 0.9F * whole)))
      is_hard[piece] = true;
  }

  std::vector<bool> hard(pieces.size());
  for (int vertex = 0; vertex < chosen.size(); ++vertex) {
    if (chosen[vertex] || is_hard[pieces[welded.merged[vertex]]]) hard[welded.merged[vertex]] = true;
  }
  Partition joined(std::ssize(hard));
  for (const auto [a, b] : find_edges(surface.triangles).ends) {
    if (hard[a] && hard[b]) joined.join(a, b);
  }
  std::map<int, std::vector<int>> groups;
  for (int vertex = 0; vertex < chosen.size(); ++vertex) {
    if (hard[welded.merged[vertex]]) groups[joined.find(welded.merged[vertex])].push_back(vertex);
  }
  std::vector<std::vector<int>> result;
  for (auto& [root, vertices] : groups) {
    if (vertices.size() >= 3) result.push_back(std::move(vertices));
  }
  return result;
}

void harden(Part& part, std::span<const int> piece, std::span<const Vec3> made, const Wearer& wearer) {
  const auto put_back = [&](std::span<const Vec3> values, std::vector<Vec3>& all) {
    for (int index = 0; index < piece.size(); ++index) all[piece[index]] = values[index];
  };
  std::vector<Vec3> rest = pick(part.mesh.positions, piece), shape, outward;
  for (const int vertex : piece) shape.push_back(made[vertex]);
  for (const SkinSpot& spot : wearer.locate(rest)) outward.push_back(spot.normal);
  harden_rest(rest, centred(shape), outward);
  put_back(rest, part.mesh.positions);

  // Keys add offsets, and a sum of turns, I + ω×, stretches by ω² / 2. So they turn only as far as that allows.
  const std::vector<Vec3> arms = centred(rest);
  const std::span keys = part.keys;
  std::vector<Vec3> turns;
  for (const ShapeKey& key : keys) turns.push_back(best_turn(arms, centred(pick(key.positions, piece))));
  const float allowed = std::sqrt(2 * rigid_within / std::max(length(bounds(arms).size()), 1e-4F));
  const float restraint = std::min(1.0F, allowed / (longest_sum(turns) + 1e-9F));
  for (int index = 0; index < keys.size(); ++index) {
    const std::vector<Vec3> soft = pick(keys[index].positions, piece);
    std::vector<Vec3> offsets(arms.size(), mean_of(soft));
    for (int at = 0; at < arms.size(); ++at) offsets[at] += cross(turns[index] * restraint, arms[at]);
    lift(offsets, soft, arms, outward);
    put_back(offsets, keys[index].positions);
  }

  if (part.influences.empty()) return;
  std::vector<std::pair<int, float>> weights;
  for (const Influences& influences : pick(part.influences, piece)) {
    for (int k = 0; k < 4; ++k) weights.emplace_back(influences.joints[k], influences.weights[k]);
  }
  for (const Influences shared = make_influences(std::move(weights)); const int vertex : piece)
    part.influences[vertex] = shared;
}

}  // namespace sartor
