#include "sartor/fit/workpiece.hpp"

#include "sartor/body/normal_follower.hpp"
#include "sartor/body/part_edits.hpp"
#include "sartor/core/parallel.hpp"
#include "sartor/fit/carry.hpp"
#include "sartor/fit/fastening.hpp"
#include "sartor/fit/hang.hpp"
#include "sartor/fit/rehearsal.hpp"
#include "sartor/fit/resize.hpp"
#include "sartor/fit/shrinkwrap.hpp"
#include "sartor/fit/weights.hpp"
#include "sartor/geometry/topology.hpp"
#include "sartor/wardrobe/layers.hpp"

namespace sartor {
namespace {

constexpr float tack_weight = 2, glue_weight = 0.5F;  // Against about 1 for an edge.
// Fitting is smooth, so a larger sheet is solved on a proxy.
constexpr int largest_sheet = 7000, proxy_vertices = 6000;

// All in metres.
constexpr float least_clearance = 0.0015F;
constexpr float most_clearance = 0.0035F;
constexpr float thickest_lining = 0.007F;
constexpr float overlap_reach = 0.03F;
constexpr float glue_reach = 0.012F;
constexpr float least_motion = 0.001F;  // Of the skin under a garment, for a key to be the garment's too.

// The cloth straight over and under each vertex.
std::vector<Overlap> find_overlaps(const Surface& sheet) {
  const BlendTree tree(without_keys(sheet));
  const std::vector<Vec3> normals = vertex_normals(sheet.positions, sheet.triangles);
  std::vector<Overlap> overlaps(2 * normals.size());
  parallel_for(std::ssize(overlaps), 256, [&](int index) {
    const int vertex = index / 2;
    const Vec3 direction = normals[vertex] * (index % 2 == 0 ? 1 : -1);
    const TreeHit hit = tree.cast(sheet.positions[vertex] + direction * 5e-5F, direction, {}, overlap_reach);
    const bool counts = hit && std::abs(dot(hit.face_normal, direction)) > 0.3F &&
                        std::ranges::count(sheet.triangles[hit.triangle], vertex) == 0;
    overlaps[index] = {vertex, counts ? hit.triangle : -1, hit.barycentric,
                       dot(sheet.positions[vertex] - hit.position, hit.face_normal)};
  });
  std::erase_if(overlaps, [](const Overlap& overlap) { return overlap.triangle < 0; });
  return overlaps;
}

// Pieces that are stitched together, and layers that lie on each other over the same skin.
std::vector<Link> find_ties(const Surface& sheet, std::span<const Tack> tacks, std::span<const SkinSpot> spots) {
  std::vector<Link> ties;
  const auto tie = [&](int vertex, int triangle, Vec3 shares, float weight) {
    const int k = shares.x >= shares.y && shares.x >= shares.z ? 0 : shares.y >= shares.z ? 1 : 2;
    ties.push_back({vertex, sheet.triangles[triangle][k], weight});
  };
  for (const Tack& tack : tacks) tie(tack.vertex, tack.triangle, tack.barycentric, tack_weight);
  for (const auto [vertex, triangle, shares, gap] : find_overlaps(sheet)) {
    if (std::abs(gap) < glue_reach && dot(spots[vertex].normal, spots[sheet.triangles[triangle][0]].normal) > 0.5F)
      tie(vertex, triangle, shares, glue_weight);
  }
  return ties;
}

// More where there is room to spare, and where a lining or the mesh's own detail lies under the sheet.
std::vector<float> find_clearances(const Proxy& proxy, std::span<const Vec3> riders, std::span<const SkinSpot> spots) {
  std::vector<float> clearances(spots.size());
  for (int rider = 0; rider < riders.size(); ++rider) {
    const auto& [corners, shares, offset] = proxy.anchors[rider];
    const float depth =
        dot(interpolate(proxy.sheet.positions, corners, shares) - riders[rider], spots[corners[0]].normal);
    for (int k = 0; k < 3 && depth < thickest_lining; ++k) {
      if (shares[k] > 0.2F) clearances[corners[k]] = std::max(clearances[corners[k]], depth - 0.001F);
    }
  }
  for (int vertex = 0; vertex < spots.size(); ++vertex)
    clearances[vertex] +=
        std::min(least_clearance + 0.3F * std::max(spots[vertex].gap - clearances[vertex], 0.0F), most_clearance);
  return clearances;
}

// A key that lies on the head is a facial one, and is only for what is worn there.
bool moves(const ShapeKey& key, std::span<const SkinSpot> spots, const Wearer& wearer) {
  const Skin& skin = wearer.skin();
  float all = 0, on_head = 0, most = 0;
  for (int vertex = 0; vertex < key.positions.size(); ++vertex) {
    all += length_squared(key.positions[vertex]);
    on_head += skin.on_head[vertex] ? length_squared(key.positions[vertex]) : 0;
  }
  int worn_on_head = 0;
  for (const SkinSpot& spot : spots) {
    most = std::max(most, length(key.positions[wearer.vertex_at(spot)]));
    worn_on_head += skin.on_head[wearer.vertex_at(spot)] ? 1 : 0;
  }
  return most > least_motion && (on_head < 0.9F * all || 10 * worn_on_head > spots.size());
}

std::vector<Vec3> add(std::vector<Vec3> values, std::span<const Vec3> more, float amount = 1) {
  for (int index = 0; index < values.size(); ++index) values[index] += more[index] * amount;
  return values;
}

void drape(KeyProblem& problem, KeyTable& motion, std::span<const SkinSpot> spots, const Wearer& wearer) {
  problem.falls = find_falls(problem.cut, spots, wearer);
  for (int column = 1; column < motion.columns(); ++column) {
    std::vector<Vec3> offsets = motion.column(column);
    hang(offsets, problem.falls);
    motion.set_column(column, offsets);
  }
  level_hems(motion, problem.pulls, problem.cut, problem.falls);
}

// A full skirt takes its width from the trunk, and not from how thick the legs are or how far apart they stand.
std::vector<Vec3> stand_as(const BodyChange& change, std::vector<Vec3> positions, const WeightTable& weights,
                           std::span<const SkinSpot> spots) {
  const Wearer& wearer = *change.from;
  const float hips = bounds(wearer.skin().surface.positions).centre().y;
  for (int vertex = 0; vertex < positions.size(); ++vertex) {
    const Influences influences = weights.four_heaviest(vertex);
    const Vec3 posed = blend(change.pose.data(), influences) * positions[vertex];
    const bool is_sleeve = wearer.skin().on_arm[wearer.vertex_at(spots[vertex])] && spots[vertex].gap < 0.1F;
    const Vec3 hung_from =
        highest(positions[vertex], {-infinity, hips, -infinity});  // It does not lean with the trunk.
    const float fullness = is_sleeve ? 0 : smoothstep(0.02F, 0.12F, spots[vertex].gap);
    positions[vertex] = posed + (change.pose[0] * hung_from - posed) * Vec3{fullness, 0, fullness};
  }
  return positions;
}

// Two skins never match exactly, so close cloth is set back to the gap that it had, and follows more closely.
void restore_gaps(std::span<Vec3> targets, std::span<float> pulls, std::span<const SkinSpot> before,
                  const Wearer& wearer) {
  const std::vector<SkinSpot> after = wearer.locate(targets);
  for (int vertex = 0; vertex < targets.size(); ++vertex) {
    const float gap = before[vertex].gap, excess = std::clamp(after[vertex].gap - gap, -0.02F, 0.02F);
    targets[vertex] -= after[vertex].normal * (excess * smoothstep(0.09F, 0.03F, gap));
    pulls[vertex] *= 1 + 15 * smoothstep(0.04F, 0.01F, gap);
  }
}

std::vector<Influences> riders_weights(const WeightTable& weights, const Proxy& proxy) {
  std::vector<Influences> influences(proxy.anchors.size());
  parallel_for(std::ssize(influences), 256, [&](int rider) {
    influences[rider] = weights.four_heaviest(proxy.anchors[rider].corners, proxy.anchors[rider].barycentric);
  });
  return influences;
}

}  // namespace

Workpiece::Workpiece(Part part, const Wearer& made_on) : part_(std::move(part)) {
  move_vertices(part_.mesh, morphed_positions(part_));
  proxy_ = make_proxy(part_.mesh, proxy_vertices, largest_sheet);
  const std::vector<SkinSpot> spots = made_on.locate(sheet().positions);
  const std::vector<Tack> tacks = find_tacks(sheet(), spots);
  ties_ = find_ties(sheet(), tacks, spots);
  holds_ = find_holds(sheet(), tacks, spots);
  clearances_ = find_clearances(proxy_, part_.mesh.positions, spots);
  if (part_.keys.empty()) return;
  const BlendTree mesh(without_keys(part_.mesh));
  for (const Vec3 position : sheet().positions) {
    const TreeHit hit = mesh.nearest(position);
    sources_.emplace_back(part_.mesh.triangles[hit.triangle], hit.barycentric);
  }
}

std::vector<Vec3> Workpiece::on_sheet(const std::vector<Vec3>& values) const {
  std::vector<Vec3> sampled;
  for (const auto& [corners, shares] : sources_) sampled.push_back(interpolate(values, corners, shares));
  return sampled;
}

// With the sheet staying where it is.
KeyProblem Workpiece::pose_problem(std::span<const SkinSpot> spots, int keys) const {
  const KeyTable unmoved(sheet().positions, keys);
  return {sheet(),    ties_, find_overlaps(sheet()), {}, unmoved, unmoved, find_pulls(sheet(), spots, holds_),
          clearances_};
}

void Workpiece::settle(KeyProblem problem, const Wearer& wearer, const Progress& progress) {
  problem.keeps_rest = false;
  const Obstacle skin{skin_near(wearer, {}, {}, problem.targets.column(0))};
  proxy_.sheet.positions = solve_keys(problem, {&skin, 1}, progress).column(0);
  is_clear_ = true;
}

void Workpiece::carry(const BodyChange& change, const Wearer& to, float size, const Progress& progress) {
  const Wearer& from = *change.from;
  const std::vector<SkinSpot> spots = from.locate(sheet().positions);
  std::vector<Vec3> start = sheet().positions;
  if (!change.pose.empty()) {
    const WeightTable weights = transfer_weights(sheet(), ties_, from);
    start = stand_as(change, start, weights, spots);
    pose_part(part_, riders_weights(weights, proxy_), change.pose);
  }
  std::vector<ShapeKey> rest_of_change{{"change", std::vector<Vec3>(from.skin().surface.positions.size())}};
  for (const ShapeKey& key : change.keys) {
    const auto own = key.name.empty() ? part_.keys.end() : std::ranges::find(part_.keys, key.name, &ShapeKey::name);
    if (own != part_.keys.end()) {
      start = add(std::move(start), on_sheet(own->positions), key.weight);
    } else {
      rest_of_change[0].positions = add(std::move(rest_of_change[0].positions), key.positions, key.weight);
    }
  }
  KeyProblem problem = pose_problem(spots, 0);
  KeyTable motion = skin_motion(sheet().positions, spots,
                                skin_near(from, rest_of_change, {&rest_of_change[0].name, 1}, sheet().positions));
  drape(problem, motion, spots, from);
  if (!change.pose.empty() || size != 1) problem.falls.clear();  // They are measured in the cut.
  std::vector<Vec3> targets = add(start, motion.column(1)),
                    guides = add(start, broad_motion(start, motion, problem.pulls).column(1));

  if (size != 1) {
    const std::vector<Vec3> resized = resize({targets, sheet().triangles}, size, to);
    guides = add(add(std::move(guides), resized), targets, -1);
    targets = resized;
  }
  for (Anchor& anchor : proxy_.anchors) anchor.offset *= size;
  transform_part(part_, {Mat3{} * size});
  if (!change.pose.empty() && size == 1) restore_gaps(targets, problem.pulls, spots, to);
  for (float& clearance : problem.clearances) clearance *= 0.6F;  // The rest is for keys to use.
  problem.targets.set_column(0, targets);
  problem.guides.set_column(0, guides);
  settle(std::move(problem), to, progress);
}

void Workpiece::shrink_onto(const Wearer& wearer, const Progress& progress) {
  Shrunk shrunk = shrinkwrap(sheet(), ties_, wearer, most_clearance);
  proxy_.sheet.positions = std::move(shrunk.positions);
  locks_ = std::move(shrunk.locks);
  for (float& clearance : clearances_) clearance -= most_clearance / 3;
  KeyProblem problem = pose_problem(wearer.locate(sheet().positions), 0);
  for (int vertex = 0; vertex < locks_.size(); ++vertex) problem.pulls[vertex] *= locks_[vertex] < 0 ? 1 : 300;
  settle(std::move(problem), wearer, progress);
}

void Workpiece::ease(const Wearer& wearer, float clearance, const Progress& progress) {
  KeyProblem problem = pose_problem(wearer.locate(sheet().positions), 0);
  for (float& each : problem.clearances) each = std::max(each, clearance);
  settle(std::move(problem), wearer, progress);
}

void Workpiece::press_under(const KeyedSurface& outer, const Wearer& wearer) {
  KeyedSurface inner = without_keys(sheet());
  sartor::press_under(inner, outer, wearer);
  is_clear_ = is_clear_ && inner.points.column(0) == sheet().positions;
  proxy_.sheet = inner.at();
}

Part Workpiece::solve(const Wearer& wearer, std::span<const ShapeKey> keys, std::span<const Part* const> layers,
                      const Progress& progress) {
  std::vector<SkinSpot> spots = wearer.locate(sheet().positions);
  std::vector<std::string> names;
  for (const ShapeKey& key : keys) {
    if (moves(key, spots, wearer) || find_key(part_.keys, key.name) != nullptr) names.push_back(key.name);
  }
  std::vector<Obstacle> obstacles;
  obstacles.push_back({skin_near(wearer, keys, names, sheet().positions)});
  for (const Part* layer : layers) {
    obstacles.push_back({layer_near(*layer, wearer, names, sheet().positions)});
    KeyedSurface outer = without_keys(sheet());
    lift_over(outer, without_keys(obstacles.back().surface.at()), wearer);
    proxy_.sheet = outer.at();
  }
  if (!layers.empty()) spots = wearer.locate(sheet().positions);

  KeyProblem problem = pose_problem(spots, std::ssize(names));
  KeyTable motion = skin_motion(sheet().positions, spots, obstacles[0].surface);
  if (locks_.empty() && !names.empty()) drape(problem, motion, spots, wearer);
  problem.targets += motion;
  problem.guides += broad_motion(sheet().positions, motion, problem.pulls);
  int own_keys = 0;
  for (int column = 1; const std::string& name : names) {
    for (int vertex = 0; vertex < locks_.size(); ++vertex) {
      if (locks_[vertex] >= 0) problem.targets.set(vertex, column, find_key(keys, name)->positions[locks_[vertex]]);
    }
    const ShapeKey* own = find_key(part_.keys, name);
    if (own != nullptr) problem.targets.set_column(column, on_sheet(own->positions)), ++own_keys;
    if (own != nullptr || !locks_.empty()) problem.guides.set_column(column, problem.targets.column(column));
    ++column;
  }
  problem.keeps_cut = locks_.empty() && (names.empty() || own_keys < names.size());
  if (!problem.keeps_cut) problem.falls.clear();
  const KeyTable solved =
      is_clear_ && names.empty() && layers.empty() ? problem.targets : solve_keys(problem, obstacles, progress);
  proxy_.sheet.positions = solved.column(0);

  Part part = part_;
  const auto ride = [&](std::span<const Vec3> offsets) {
    return follow(proxy_.anchors, add(sheet().positions, offsets), sheet().triangles);
  };
  move_vertices(part.mesh, follow(proxy_.anchors, sheet().positions, sheet().triangles));
  for (int column = 1; const std::string& name : names) {
    const auto own = std::ranges::find(part.keys, name, &ShapeKey::name);
    if (own == part.keys.end()) {
      part.keys.push_back({name, add(ride(solved.column(column)), part.mesh.positions, -1)});
    } else {
      *own = {name, add(add(ride(solved.column(column)), ride(problem.targets.column(column)), -1), own->positions)};
    }
    ++column;
  }
  return part;
}

std::vector<Influences> Workpiece::find_weights(const Wearer& wearer,
                                                std::span<const std::vector<Affine>> poses) const {
  WeightTable weights = transfer_weights(sheet(), ties_, wearer);
  rehearse(weights, sheet(), ties_, wearer, poses);
  std::vector<Influences> influences = riders_weights(weights, proxy_);
  for (int rider = 0; rider < influences.size() && !locks_.empty(); ++rider) {
    const Anchor& anchor = proxy_.anchors[rider];
    const int lock = locks_[anchor.corners[0]];
    if (lock >= 0 && anchor.barycentric.x == 1) influences[rider] = wearer.skin().influences[lock];
  }
  return influences;
}

}  // namespace sartor
