// A taut tape is a convex hull. Each is kept as its support function, how far it reaches in every direction,
// because that makes both easing it and joining two of them trivial.
#include "sartor/builtin/dress_form.hpp"

#include <numeric>

#include "sartor/body/humanoid.hpp"
#include "sartor/core/error.hpp"

namespace sartor::builtin {
namespace {

constexpr int directions = 256, levels = 96;

using Tape = std::vector<float>;  // One value a direction.

const std::vector<Vec2>& compass() {
  static const std::vector<Vec2> all = [] {
    std::vector<Vec2> made;
    for (int k = 0; k < directions; ++k)
      made.push_back({std::cos(2 * pi * k / directions), std::sin(2 * pi * k / directions)});
    return made;
  }();
  return all;
}

// The triangles that mostly follow none of `roots`, nor any joint beyond them.
Surface skin_without(const Body& body, std::initializer_list<int> roots) {
  std::vector<bool> dropped;
  for (const Joint& joint : body.skeleton) {
    dropped.push_back(std::ranges::count(roots, int(dropped.size())) > 0 ||
                      (joint.parent >= 0 && dropped[joint.parent]));
  }
  Surface skin;
  for (const Part& part : body.parts) {
    if (part.influences.empty()) continue;
    const auto is_dropped = [&](int v) { return dropped[part.influences[v].joints[0]]; };
    Surface kept{morphed_positions(part), part.mesh.triangles};
    std::erase_if(kept.triangles, [&](const Triangle& t) { return std::ranges::any_of(t, is_dropped); });
    append(skin, kept);
  }
  return skin;
}

// Where edges cross the plane through `origin` with axes `u` and `v`, in those axes.
std::vector<Vec2> slice(const Surface& surface, Vec3 origin, Vec3 u, Vec3 v) {
  const Vec3 normal = cross(u, v);
  std::vector<float> heights;
  for (const Vec3 p : surface.positions) heights.push_back(dot(p - origin, normal));
  std::vector<Vec2> crossings;
  for (const Triangle& t : surface.triangles) {
    for (int k = 0; k < 3; ++k) {
      const int a = t[k], b = t[(k + 1) % 3];
      if (heights[a] >= 0 || heights[b] < 0) continue;
      const Vec3 p = mix(surface.positions[a], surface.positions[b], heights[a] / (heights[a] - heights[b])) - origin;
      crossings.push_back({dot(p, u), dot(p, v)});
    }
  }
  return crossings;
}

// Round the points and the origin, with ease.
Tape reach_of(std::span<const Vec2> points) {
  Tape reach;
  for (const Vec2 direction : compass()) {
    float furthest = 0;
    for (const Vec2 p : points) furthest = std::max(furthest, dot(p, direction));
    reach.push_back(furthest + ease);
  }
  return reach;
}

// How far a ray from the origin goes before it meets the tape.
float radius_of(const Tape& reach, Vec2 ray) {
  float radius = infinity;
  for (int k = 0; k < directions; ++k) {
    const float facing = dot(ray, compass()[k]);
    if (facing > 0) radius = std::min(radius, reach[k] / facing);
  }
  return radius;
}

// Cauchy's formula: the perimeter is the integral of the reach.
float girth_of(const Tape& reach) { return std::reduce(reach.begin(), reach.end()) * 2 * pi / directions; }

// Lets the cloth bridge hollows from level to level, and then rounds off what facets a coarse body leaves.
void draw_taut(std::vector<Tape>& radii) {
  constexpr int bridging_passes = 10, rounding_passes = 2;
  for (int pass = 0; pass < bridging_passes + rounding_passes; ++pass) {
    const std::vector<Tape> before = radii;
    for (int level = 1; level + 1 < levels; ++level) {
      const Tape& here = before[level];
      for (int k = 0; k < directions; ++k) {
        const float upright = (before[level - 1][k] + 2 * here[k] + before[level + 1][k]) / 4;
        const float around = (here[(k + 1) % directions] + here[(k + directions - 1) % directions]) / 2;
        radii[level][k] = pass < bridging_passes ? std::max(here[k], upright) : mix(upright, around, 0.3F);
      }
    }
  }
}

}  // namespace

DressForm::DressForm(const Body& wearer) {
  const Humanoid bones = map_bones(wearer);
  const std::vector<Affine> world = world_from_joints(wearer.skeleton, rest_pose(wearer.skeleton));
  const auto at = [&](Bone bone) { return world[bones[bone]].translation; };
  const auto between = [&](Bone left_bone) { return (at(left_bone) + at(on_side(Side::right, left_bone))) / 2; };
  shoulder_ = between(Bone::left_upper_arm).y;
  hip_ = between(Bone::left_upper_leg).y;
  knee_ = between(Bone::left_lower_leg).y;
  half_shoulders_ = (at(Bone::left_upper_arm).x - at(Bone::right_upper_arm).x) / 2;
  if (!(knee_ < hip_ && hip_ < shoulder_ && half_shoulders_ > 0)) {
    throw Error("cannot be measured for a garment: it does not rest upright and facing +Z");
  }
  below_head_ = skin_without(wearer, {bones[Bone::head]});
  trunk_ = skin_without(wearer, {bones[Bone::head], bones[Bone::left_upper_arm], bones[Bone::right_upper_arm]});

  const auto level_slice = [&](float height) {
    return slice(trunk_, axis_ + Vec3{0, height, 0}, {0, 0, 1}, {1, 0, 0});
  };
  Box middle;
  for (const Vec2 p : level_slice(mix(hip_, shoulder_, 0.5F))) middle.include({p.y, 0, p.x});
  if (!is_finite(middle.size())) throw Error("cannot be measured for a garment: no skinned mesh covers its trunk");
  axis_ = middle.centre();

  const auto height_of = [&](int level) { return mix(knee_, shoulder_, level / (levels - 1.0F)); };
  const auto level_of = [&](float up_trunk) {
    return int((mix(hip_, shoulder_, up_trunk) - knee_) / (shoulder_ - knee_) * levels);
  };
  std::vector<Tape> reaches;
  for (int level = 0; level < levels; ++level) reaches.push_back(reach_of(level_slice(height_of(level))));
  const int waist_level =
      std::ranges::min_element(reaches.begin() + level_of(0.3F), reaches.begin() + level_of(0.5F), {}, girth_of) -
      reaches.begin();
  waist_ = height_of(waist_level);

  for (int level = waist_level; level-- > 0;) {
    for (int k = 0; k < directions; ++k) reaches[level][k] = std::max(reaches[level][k], reaches[level + 1][k]);
  }
  for (const Tape& reach : reaches) {
    Tape& radii = radii_.emplace_back();
    for (const Vec2 ray : compass()) radii.push_back(radius_of(reach, ray));
  }
  draw_taut(radii_);
}

float DressForm::radius(float angle, float height) const {
  const float up = std::clamp((height - knee_) / (shoulder_ - knee_), 0.0F, 1.0F) * (levels - 1);
  const float round = (angle / (2 * pi) + 1) * directions;
  const int level = std::min(int(up), levels - 2), k = int(round);
  const auto on = [&](const Tape& radii) { return mix(radii[k % directions], radii[(k + 1) % directions], round - k); };
  return mix(on(radii_[level]), on(radii_[level + 1]), up - level);
}

std::vector<Vec3> DressForm::over_shoulder(Vec3 front, Vec3 back) const {
  constexpr int steps = 64;
  const Vec3 origin = (front + back) / 2, u = normalize(front - back), v = normalize(Vec3{0, 1, 0} - u * u.y);
  std::vector<Vec2> points = slice(below_head_, origin, u, v);
  std::erase_if(points, [](Vec2 p) { return p.y < 0; });
  const float half_span = distance(front, origin);
  points.insert(points.end(), {{half_span - ease, 0}, {ease - half_span, 0}});
  const Tape reach = reach_of(points);
  // The tape misses the two ends by a little, which is spread along it.
  const float front_miss = half_span - radius_of(reach, {1, 0}), back_miss = half_span - radius_of(reach, {-1, 0});
  std::vector<Vec3> line{front};
  for (int k = 1; k < steps; ++k) {
    const Vec2 ray{std::cos(pi * k / steps), std::sin(pi * k / steps)};
    const float miss = (ray.x > 0 ? front_miss : back_miss) * smoothstep(0.8F, 1, std::abs(ray.x));
    line.push_back(origin + (u * ray.x + v * ray.y) * (radius_of(reach, ray) + miss));
  }
  line.push_back(back);
  return line;
}

}  // namespace sartor::builtin
