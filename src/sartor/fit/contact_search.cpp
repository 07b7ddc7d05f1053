#include "sartor/fit/contact_search.hpp"

#include <random>
#include <utility>

#include "sartor/core/parallel.hpp"
#include "sartor/geometry/topology.hpp"
#include "sartor/geometry/triangle.hpp"
#include "sartor/wardrobe/layers.hpp"

namespace sartor {
namespace {

// All in metres.
constexpr float probe_spacing = 0.023F;
constexpr float margin = 0.003F;  // Contacts with more slack than this are left out.
constexpr float tightest_radius =
    0.015F;  // Of a bulge that a flat face may cut into, allowing for keys that stretch the face.
constexpr float deepest_under_layer = 0.03F, widest_body = 1;
constexpr float sheet_clearance = 0.002F;
constexpr float skin_reach = 0.08F;
constexpr float plane_reach = 0.002F;  // How far cloth may move before its contact is looked for again.
constexpr float far_slack = 0.012F;    // A probe with more than this hardly searches.
constexpr float least_motion = 0.001F, crevice_width = 0.04F;

constexpr float skin_stiffness = 1e6F, sheet_stiffness = 5e4F;  // 1/m².
constexpr float crevice_softening = 0.03F;
constexpr int kept_contacts = 8;
constexpr int settling_rounds = 5;  // After these, cloth moves so little that fewer contacts need to be handed on.

// Sums of many keys may be impossible to clear, and must not spoil the plainer blends.
float importance(const Blend& blend) { return blend.size < 2 ? 1 : blend.size < 4 ? 0.5F : 0.25F; }

// A contact, with where it was found.
struct Touch {
  KeyContact contact;
  Vec3 point;         // Of the cloth.
  int triangle = -1;  // Of the obstacle.
  Vec3 barycentric;
};

}  // namespace

struct ContactSearch::Probe {
  enum class Kind { vertex, edge, face, overlap } kind;
  int obstacle;
  Triangle corners;
  Vec3 barycentric;
  float clearance;  // For an overlap, negative behind the triangle.
  float stiffness;
  float sag = 0;        // How much nearer than all its corners it may be.
  float diligence = 1;  // The share of rounds in which it looks for new blends. Less where its neighbours are close.
  int vertex = 0;       // Of an overlap.

  std::vector<Touch> touches;  // The tightest first.
  bool is_in_crevice = false;  // In any blend so far.
  bool was_surprised = true;   // Whether a new blend was found broken in the last round.

  float slack() const { return touches.empty() ? infinity : touches[0].contact.slack; }
};

// One probe's search in one round.
class ContactSearch::Climber {
 public:
  Climber(const ContactSearch& search, const KeyTable& cloth)
      : obstacles_(search.obstacles_), cloth_(cloth), round_(search.round_), rest_share_(search.rest_share_) {}

  // `hints` are the probes at its corners.
  void run(Probe& probe, int seed, std::span<const Probe* const> hints) {
    probe_ = &probe;
    random_.seed((seed * 2654435761U) ^ (round_ * 40503U + 1));
    touches_.clear();
    for (const Touch& touch : probe.touches) revisit(touch);
    const std::size_t known = touches_.size();
    for (const Probe* hint : hints) {
      probe.is_in_crevice = probe.is_in_crevice || hint->is_in_crevice;
      if (!hint->touches.empty() && hint->slack() < margin + probe.sag) visit(hint->touches[0].contact.blend);
    }
    if (round_ == 0 || touches_.empty()) visit({});
    if (cloth_.keys() > 0 && (round_ == 0 || probe.was_surprised || random_() % 256 < 256 * probe.diligence)) explore();

    probe.was_surprised = std::ranges::any_of(std::span(touches_).subspan(known), [&](const Touch& touch) {
      return touch.contact.slack < -std::abs(probe.clearance) / 2;
    });
    order_.clear();
    for (int index = 0; const Touch& touch : touches_)
      order_.emplace_back(touch.contact.slack * (touch.contact.slack < 0 ? importance(touch.contact.blend) : 1),
                          index++);
    std::ranges::sort(order_);
    probe.touches.clear();
    for (const auto [slack, index] : order_) {
      if (probe.touches.size() == kept_contacts || (!probe.touches.empty() && slack > margin)) break;
      probe.touches.push_back(touches_[index]);
    }
  }

 private:
  void explore() {
    const Touch worst = tightest();
    const bool touches = std::isfinite(worst.contact.slack), is_vertex = probe_->kind == Probe::Kind::vertex;
    if (touches) find_slopes(worst), visit(worst_blend(Blend::capacity));
    const float slack = tightest().contact.slack;
    const bool is_far = std::isfinite(slack) && slack > far_slack + probe_->sag;
    if (probe_->kind == Probe::Kind::overlap && slack > margin) return;
    find_moving_keys(worst);
    if (moving_.empty()) return;

    // Over convex skin the gap is at least what the contact's plane predicts, so most blends need no looking at.
    // In hollows it may be less, so now and then a vertex looks all the same.
    const bool trusts_plane =
        touches && !probe_->was_surprised && !probe_->is_in_crevice && !(is_vertex && round_ % 3 == 0);
    const auto consider = [&](const Blend& blend) {
      if (!trusts_plane || worst.contact.slack + rise(blend) - rise(worst.contact.blend) < margin / 3) visit(blend);
    };
    if (!is_far) {
      // Each key alone every few rounds, and in turn the worst one, two and three.
      const int singles = 1 + std::ssize(moving_) / (is_vertex ? 4 : 5);
      for (int k = 0; k < singles; ++k)
        consider({{static_cast<std::uint16_t>(moving_[(round_ * singles + k) % moving_.size()])}, 1, {1}});
      consider({});
      if (touches) consider(worst_blend(1 + round_ % 3));
    }
    const int sliding = is_vertex ? (is_far ? 1 : 3) : probe_->is_in_crevice ? 2 : 1;
    for (int k = 0; k < sliding; ++k) visit(sliding_blend(round_ * sliding + k));
    const int scouts = (is_far                                ? 1
                        : probe_->was_surprised && round_ > 0 ? 6
                        : is_vertex                           ? 2
                                                              : 1) *
                       (1 + std::ssize(moving_) / 12);
    for (int scout = 0; scout < scouts; ++scout) consider(random_blend());
    // Another start may climb to another part of the skin.
    if (is_vertex && !trusts_plane && std::isfinite(touches_.back().contact.slack))
      find_slopes(touches_.back()), visit(worst_blend(Blend::capacity));
  }

  // Those that slide the cloth over the obstacle most come first.
  void find_moving_keys(const Touch& touch) {
    const KeyedSurface& obstacle = obstacles_[probe_->obstacle].surface;
    order_.clear();
    for (int column = 1; column < cloth_.columns(); ++column) {
      const Vec3 under =
          touch.triangle < 0 ? Vec3{} : obstacle.points.get(obstacle.triangles[touch.triangle][0], column);
      if (length_squared(cloth_.get(probe_->corners[0], column)) + length_squared(under) < square(least_motion))
        continue;
      order_.emplace_back(-length_squared(cloth_.get(probe_->corners[0], column) - under), column);
    }
    std::ranges::sort(order_);
    moving_.clear();
    for (const auto [slide, column] : order_) moving_.push_back(column);
  }

  // The sums of the four keys that slide the cloth most are the furthest from linear. This lists them in turn.
  Blend sliding_blend(int number) const {
    constexpr std::array sums{0b0011, 0b0101, 0b0111, 0b0110, 0b1001, 0b1011, 0b1010, 0b1111, 0b1101};
    Blend blend;
    for (int rank = 0; rank < 4 && rank < moving_.size(); ++rank) {
      if ((sums[number % sums.size()] >> rank & 1) != 0) blend.add(moving_[rank]);
    }
    return blend;
  }

  const Touch& tightest() const {
    return *std::ranges::min_element(touches_, {}, [](const Touch& touch) { return touch.contact.slack; });
  }

  // Mostly of keys at full strength, where gaps are least unless the cloth slides over a bump on the way.
  Blend random_blend() {
    const bool is_partial = random_() % 4 == 0;
    Blend blend;
    for (int count = 2 + static_cast<int>(random_() % 5); count > 0; --count)
      blend.add(moving_[random_() % moving_.size()], is_partial ? (3 + random_() % 6) / 8.0F : 1);
    return blend;
  }

  // What each key adds to the gap along the contact's normal.
  void find_slopes(const Touch& touch) {
    const KeyContact& contact = touch.contact;
    slopes_.assign(cloth_.stride(), 0);
    const auto add = [&](const KeyTable& table, int point, float share) {
      const float *x = table.row(point), *y = x + slopes_.size(), *z = y + slopes_.size();
      const Vec3 along = contact.normal * share;
      for (std::size_t at = 0; at < slopes_.size(); ++at)
        slopes_[at] += along.x * x[at] + along.y * y[at] + along.z * z[at];
    };
    for (int k = 0; k < 4; ++k) {
      if (contact.shares[k] != 0) add(cloth_, contact.vertices[k], contact.shares[k]);
    }
    for (int k = 0; touch.triangle >= 0 && k < 3; ++k) {
      const KeyedSurface& surface = obstacles_[probe_->obstacle].surface;
      add(surface.points, surface.triangles[touch.triangle][k], -touch.barycentric[k]);
    }
  }

  float rise(const Blend& blend) const {
    float sum = 0;
    for (int k = 0; k < blend.size; ++k) sum += slopes_[blend.columns[k]] * blend.weights[k];
    return sum;
  }

  // Of at most `size` keys: those that close the gap most.
  Blend worst_blend(int size) {
    order_.clear();
    for (int column = 1; column < cloth_.columns(); ++column) {
      if (slopes_[column] < -1e-4F) order_.emplace_back(slopes_[column], column);
    }
    if (order_.size() > size) std::ranges::nth_element(order_, order_.begin() + size);
    Blend blend;
    for (const auto [slope, column] : std::span(order_).first(std::min<std::size_t>(size, order_.size())))
      blend.add(column);
    return blend;
  }

  // A contact's plane still holds if the cloth has hardly moved.
  void revisit(const Touch& touch) {
    const KeyContact& contact = touch.contact;
    if (touch.triangle >= 0 && std::isfinite(contact.slack)) {
      const Vec3 point = point_of(contact, cloth_);
      if (distance(point, touch.point) < plane_reach) {
        touches_.emplace_back(touch).contact.slack = dot(contact.normal, point) - contact.least;
        return;
      }
    }
    visit(contact.blend);
  }

  const Touch& visit(const Blend& blend) {
    for (const Touch& touch : touches_) {
      if (touch.contact.blend == blend) return touch;
    }
    const auto [a, b, c] = probe_->corners;
    const Vec3 shares = probe_->barycentric;
    Touch& touch = touches_.emplace_back(Touch{{.vertices = {a, b, c, probe_->vertex},
                                                .shares = {shares.x, shares.y, shares.z, 0},
                                                .blend = blend,
                                                .stiffness = probe_->stiffness * importance(blend)}});
    if (probe_->kind == Probe::Kind::overlap) {
      touch_cloth(touch.contact);
    } else {
      touch_obstacle(touch);
    }
    return touch;
  }

  void touch_cloth(KeyContact& contact) const {
    const auto [a, b, c] = corners_at(contact.blend);
    contact.normal = normalize(cross(b - a, c - a)) * std::copysign(1.0F, -probe_->clearance);
    contact.shares[3] = -1;
    contact.least = std::abs(probe_->clearance);
    const Vec3 under = a * contact.shares[0] + b * contact.shares[1] + c * contact.shares[2];
    contact.slack = dot(contact.normal, under - cloth_.at(probe_->vertex, contact.blend)) - contact.least;
  }

  void touch_obstacle(Touch& touch) const {
    KeyContact& contact = touch.contact;
    const bool is_layer = probe_->obstacle > 0;
    const Vec3 point = probe_->kind == Probe::Kind::vertex
                           ? cloth_.at(probe_->corners[0], contact.blend)
                           : cloth_.at(probe_->corners, probe_->barycentric, contact.blend);
    const TreeHit hit =
        obstacles_[probe_->obstacle].tree.nearest(point, contact.blend, is_layer ? deepest_under_layer : skin_reach);
    if (!hit) return;
    touch.triangle = hit.triangle, touch.barycentric = hit.barycentric;
    const float height = dot(point - hit.position, hit.face_normal);
    float gap = std::copysign(hit.distance, height);
    // Beyond a border there is no inside.
    if (gap < -1e-4F && (height > (is_layer ? 0.7F : 0.3F) * gap || (height > 0.999F * gap && is_on_border(hit))))
      return;

    contact.normal = hit.distance > 1e-4F ? (point - hit.position) / gap : hit.face_normal;
    // Extreme blends fold the skin over, and what is then inside out says nothing.
    if (gap < 0 && dot(contact.normal, obstacles_[probe_->obstacle].rest_normal(hit.triangle)) < 0.2F) return;
    Vec3 spot = hit.position;
    if (probe_->kind == Probe::Kind::face && gap < probe_->clearance + margin + probe_->sag)
      find_peak(touch, spot, gap);
    float clearance =
        gap < probe_->clearance + (probe_->is_in_crevice ? margin : 0) ? room_at(spot, contact) : probe_->clearance;
    if (clearance < 0) return;
    if (contact.blend.size == 0 && !is_layer) clearance *= rest_share_;
    contact.least = dot(contact.normal, spot) + clearance;
    contact.slack = gap - clearance;
    touch.point = spot + contact.normal * gap;
  }

  bool is_on_border(const TreeHit& hit) const {
    const Obstacle& obstacle = obstacles_[probe_->obstacle];
    const Triangle& t = obstacle.surface.triangles[hit.triangle];
    return std::ranges::all_of(std::array{0, 1, 2},
                               [&](int k) { return hit.barycentric[k] == 0 || obstacle.on_border[t[k]]; });
  }

  // The clearance that there is room for: a third of a crevice, and less than none where the body overlaps itself.
  // A crevice may be impossible to clear, so a contact there is also softer.
  float room_at(Vec3 spot, KeyContact& contact) const {
    const TreeHit across =
        obstacles_[0].tree.cast(spot + contact.normal * 2e-4F, contact.normal, contact.blend, widest_body);
    const bool is_buried = dot(across.face_normal, contact.normal) > 0;
    probe_->is_in_crevice = probe_->is_in_crevice || is_buried || across.distance < crevice_width;
    if (is_buried) return -1;
    if (contact.blend.size > 1)
      contact.stiffness *= mix(crevice_softening, 1.0F, smoothstep(0, crevice_width, across.distance));
    return std::min(probe_->clearance, across.distance / (probe_->obstacle > 0 ? 8 : 3));
  }

  // Moves the contact to the obstacle's highest vertex under the probe's triangle, which a lattice would miss.
  void find_peak(Touch& touch, Vec3& spot, float& gap) const {
    KeyContact& contact = touch.contact;
    const Obstacle& obstacle = obstacles_[probe_->obstacle];
    const auto [a, b, c] = corners_at(contact.blend);
    Vec3 normal = normalize(cross(b - a, c - a));
    if (dot(normal, contact.normal) < 0) normal = -normal;
    if (dot(normal, contact.normal) < 0.6F) return;

    const float deepest = gap - probe_->sag - margin;
    std::span<const int> candidates = obstacle.surface.triangles[touch.triangle];
    for (int step = 0; step < 4 && !candidates.empty(); ++step) {
      for (const int vertex : std::exchange(candidates, {})) {
        const Vec3 peak = obstacle.surface.points.at(vertex, contact.blend);
        if (dot(a - peak, normal) >= gap || dot(a - peak, normal) < deepest) continue;
        const TrianglePoint<float> over = nearest_on_triangle(peak, a, b, c);
        if (std::min({over.projected.x, over.projected.y, over.projected.z}) < 0) continue;
        gap = dot(a - peak, normal), spot = peak;
        contact.normal = normal;
        contact.shares = {over.barycentric.x, over.barycentric.y, over.barycentric.z, 0};
        candidates = obstacle.neighbours.of(vertex);
      }
    }
  }

  std::array<Vec3, 3> corners_at(const Blend& blend) const {
    const auto [a, b, c] = probe_->corners;
    return {cloth_.at(a, blend), cloth_.at(b, blend), cloth_.at(c, blend)};
  }

  std::span<const Obstacle> obstacles_;
  const KeyTable& cloth_;
  int round_;
  float rest_share_;
  Probe* probe_ = nullptr;
  std::minstd_rand random_;
  std::vector<Touch> touches_;
  std::vector<std::pair<float, int>> order_;
  std::vector<int> moving_;
  std::vector<float> slopes_;
};

ContactSearch::ContactSearch(const Surface& sheet, std::span<const float> clearances, std::span<const Overlap> overlaps,
                             std::span<const Obstacle> obstacles, float rest_share)
    : obstacles_(obstacles), rest_share_(rest_share) {
  using Kind = Probe::Kind;
  const std::vector<float> areas = vertex_areas(sheet);
  const auto add = [&](Kind kind, const Triangle& t, Vec3 shares, int obstacle) {
    const float clearance = clearances[t[0]] * shares.x + clearances[t[1]] * shares.y + clearances[t[2]] * shares.z;
    const float area = std::clamp(interpolate(areas, t, shares), 2e-5F, square(probe_spacing));
    probes_.push_back({kind, obstacle, t, shares, obstacle > 0 ? layer_clearance : clearance, skin_stiffness * area,
                       square(longest_side(sheet.positions, t)) / (8 * tightest_radius),
                       std::max(area / square(probe_spacing / 2), 0.3F)});
  };
  for (int obstacle = 0; obstacle < obstacles.size(); ++obstacle) {
    for (int vertex = 0; vertex < areas.size(); ++vertex)
      add(Kind::vertex, {vertex, vertex, vertex}, {1, 0, 0}, obstacle);
  }
  const Edges edges = find_edges(sheet.triangles);
  for (int obstacle = 0; obstacle < obstacles.size(); ++obstacle) {
    for (const auto [a, b] : edges.ends) {
      const int steps = static_cast<int>(std::ceil(distance(sheet.positions[a], sheet.positions[b]) / probe_spacing));
      for (int step = 1; step < steps; ++step)
        add(Kind::edge, {a, b, b}, Vec3{1.0F * step, 1.0F * (steps - step), 0} / steps, obstacle);
    }
    for (const Triangle& t : sheet.triangles) {
      if (longest_side(sheet.positions, t) < probe_spacing / 2) continue;
      const int steps = 1 + static_cast<int>(std::sqrt(length(area_normal(sheet.positions, t))) / (2 * probe_spacing));
      for_each_inner_point(steps, [&](Vec3 shares) { add(Kind::face, t, shares, obstacle); });
    }
  }
  for (const auto [vertex, triangle, barycentric, gap] : overlaps) {
    probes_.push_back({Kind::overlap, 0, sheet.triangles[triangle], barycentric,
                       std::copysign(std::min(sheet_clearance, 0.7F * std::abs(gap)), gap),
                       sheet_stiffness * areas[vertex], 0, 1, vertex});
  }
}

ContactSearch::~ContactSearch() = default;

std::vector<KeyContact> ContactSearch::find(const KeyTable& cloth) {
  const int vertices = cloth.points(), at_vertices = vertices * std::ssize(obstacles_);
  parallel_ranges(at_vertices, 64, [&](int begin, int end) {
    Climber climber(*this, cloth);
    for (int index = begin; index < end; ++index) climber.run(probes_[index], index, {});
  });
  parallel_ranges(std::ssize(probes_) - at_vertices, 128, [&](int begin, int end) {
    Climber climber(*this, cloth);
    for (int index = at_vertices + begin; index < at_vertices + end; ++index) {
      Probe& probe = probes_[index];
      std::array<const Probe*, 3> hints{};
      for (int k = 0; k < 3; ++k) hints[k] = &probes_[probe.obstacle * vertices + probe.corners[k]];
      const float nearest = std::min({hints[0]->slack(), hints[1]->slack(), hints[2]->slack()});
      if (probe.kind == Probe::Kind::overlap) {
        climber.run(probe, index, {});
      } else if (std::min(probe.slack(), nearest - probe.sag) < margin) {
        climber.run(probe, index, hints);
      }
    }
  });
  ++round_;

  std::vector<KeyContact> contacts;
  for (const Probe& probe : probes_) {
    for (const Touch& touch : probe.touches) {
      if (touch.contact.slack < (round_ > settling_rounds ? margin / 3 : margin)) contacts.push_back(touch.contact);
    }
  }
  return contacts;
}

}  // namespace sartor
