#include "sartor/fit/contact_search.hpp"

#include <numeric>
#include <random>

#include "sartor/core/parallel.hpp"
#include "sartor/fit/touch.hpp"

namespace sartor {
namespace {

// All in metres.
constexpr float plane_reach = 0.002F;  // How far cloth may move before its contact is looked for again.
constexpr float far_slack = 0.012F;    // A probe with more than this hardly searches.
constexpr float least_motion = 0.001F;

constexpr int kept_contacts = 8;
constexpr int settling_rounds = 5;  // After these, cloth moves so little that fewer contacts need to be handed on.

Blend alone(int column) {
  Blend blend;
  blend.add(column);
  return blend;
}

// One probe's search in one round.
class Climber {
 public:
  Climber(const Surroundings& around, int round) : around_(around), cloth_(around.cloth), round_(round) {}

  // `hints` are the probes at its corners.
  void run(ClothProbe& probe, int seed, std::span<const ClothProbe* const> hints) {
    probe_ = &probe;
    random_.seed((seed * 2654435761U) ^ (round_ * 40503U + 1));
    touches_.clear();
    for (const Touch& touch : probe.touches) revisit(touch);
    const std::size_t known = touches_.size();
    for (const ClothProbe* hint : hints) {
      probe.is_in_crevice = probe.is_in_crevice || hint->is_in_crevice;
      if (!hint->touches.empty() && hint->slack() < contact_margin + probe.sag) visit(hint->touches[0].contact.blend);
    }
    if (round_ == 0 || touches_.empty()) visit({});
    if (cloth_.keys() > 0 &&
        (round_ == 0 || probe.was_surprised || probe.is_in_crevice || random_() % 256 < 256 * probe.diligence))
      explore();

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
      if (probe.touches.size() == kept_contacts || (!probe.touches.empty() && slack > contact_margin)) break;
      probe.touches.push_back(touches_[index]);
    }
  }

 private:
  void explore() {
    const Touch worst = tightest();
    const bool touches = std::isfinite(worst.contact.slack), is_vertex = probe_->kind == ClothProbe::Kind::vertex;
    if (touches) climb_from(worst);
    const float slack = tightest().contact.slack;
    const bool is_far =
        std::isfinite(slack) ? slack > far_slack + probe_->sag : worst.triangle < 0 && probe_->obstacle == 0;
    if (probe_->kind == ClothProbe::Kind::overlap && slack > contact_margin) return;
    find_moving_keys(worst);
    if (moving_.empty()) return;

    // Over convex skin the gap is at least what the contact's plane predicts, so most blends need no looking at.
    // In hollows it may be less, so now and then a vertex looks all the same.
    const bool trusts_plane =
        touches && !probe_->was_surprised && !probe_->is_in_crevice && !(is_vertex && round_ % 3 == 0);
    const auto consider = [&](const Blend& blend) {
      if (!trusts_plane || worst.contact.slack + rise(blend) - rise(worst.contact.blend) < contact_margin / 3)
        visit(blend);
    };
    if (!is_far) {
      // Each key alone every few rounds, and in turn the worst one, two and three.
      const int singles = 1 + std::ssize(moving_) / (is_vertex ? 4 : 5);
      for (int k = 0; k < singles; ++k) consider(alone(moving_[(round_ * singles + k) % moving_.size()]));
      consider({});
      if (touches) consider(worst_blend(1 + round_ % 3));
    }
    const int sliding = is_vertex ? (is_far ? 1 : 3) : probe_->is_in_crevice ? 2 : 1;
    for (int k = 0; k < sliding; ++k) visit(sliding_blend(round_ * sliding + k));
    const int scouts = count_scouts(is_far) * (1 + std::ssize(moving_) / 12);
    for (int scout = 0; scout < scouts; ++scout) consider(random_blend());
    // Another start may climb to another part of the skin.
    if (is_vertex && !trusts_plane && std::isfinite(touches_.back().contact.slack)) climb_from(touches_.back());
  }

  void climb_from(const Touch& touch) {
    find_slopes(touch);
    visit(worst_blend(Blend::capacity));
  }

  int count_scouts(bool is_far) const {
    if (is_far) return 1;
    if (probe_->was_surprised && round_ > 0) return 6;
    return probe_->kind == ClothProbe::Kind::vertex ? 2 : 1;
  }

  // Those that slide the cloth over the obstacle most come first.
  void find_moving_keys(const Touch& touch) {
    const KeyedSurface& obstacle = around_.obstacles[probe_->obstacle].surface;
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
      const KeyedSurface& surface = around_.obstacles[probe_->obstacle].surface;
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
    return touches_.emplace_back(find_touch(*probe_, blend, around_));
  }

  Surroundings around_;
  const KeyTable& cloth_;
  int round_;
  ClothProbe* probe_ = nullptr;
  std::minstd_rand random_;
  std::vector<Touch> touches_;
  std::vector<std::pair<float, int>> order_;
  std::vector<int> moving_;
  std::vector<float> slopes_;
};

}  // namespace

ContactSearch::ContactSearch(const Surface& sheet, std::span<const float> clearances, std::span<const Overlap> overlaps,
                             std::span<const Obstacle> obstacles, float rest_share)
    : obstacles_(obstacles),
      probes_(place_probes(sheet, clearances, overlaps, std::ssize(obstacles))),
      rest_share_(rest_share) {}

std::vector<KeyContact> ContactSearch::find(const KeyTable& cloth) {
  const int vertices = cloth.points(), at_vertices = vertices * std::ssize(obstacles_);
  parallel_ranges(at_vertices, 64, [&](int begin, int end) {
    Climber climber({cloth, obstacles_, rest_share_}, round_);
    for (int index = begin; index < end; ++index) climber.run(probes_[index], index, {});
  });
  parallel_ranges(std::ssize(probes_) - at_vertices, 128, [&](int begin, int end) {
    Climber climber({cloth, obstacles_, rest_share_}, round_);
    for (int index = at_vertices + begin; index < at_vertices + end; ++index) {
      ClothProbe& probe = probes_[index];
      std::array<const ClothProbe*, 3> hints{};
      for (int k = 0; k < 3; ++k) hints[k] = &probes_[probe.obstacle * vertices + probe.corners[k]];
      const float nearest = std::min({hints[0]->slack(), hints[1]->slack(), hints[2]->slack()});
      if (probe.kind == ClothProbe::Kind::overlap) {
        climber.run(probe, index, {});
      } else if (std::min(probe.slack(), nearest - probe.sag) < contact_margin) {
        climber.run(probe, index, hints);
      }
    }
  });
  ++round_;

  std::vector<KeyContact> contacts;
  contacts.reserve(std::transform_reduce(probes_.begin(), probes_.end(), std::size_t{0}, std::plus{},
                                         [](const ClothProbe& probe) { return probe.touches.size(); }));
  for (const ClothProbe& probe : probes_) {
    for (const Touch& touch : probe.touches) {
      if (touch.contact.slack < (round_ > settling_rounds ? contact_margin / 3 : contact_margin))
        contacts.push_back(touch.contact);
    }
  }
  return contacts;
}

}  // namespace sartor
