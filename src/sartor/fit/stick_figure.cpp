#include "sartor/fit/stick_figure.hpp"

#include "sartor/geometry/triangle.hpp"

namespace sartor {
namespace {

// Shares of a person's height (Drillis and Contini 1966, rounded).
constexpr float ankle_level = 0.045F, knee_level = 0.285F, hip_level = 0.52F, shoulder_level = 0.81F, head_level = 0.9F;
constexpr float shoulder_offset = 0.1F, hip_offset = 0.055F;
// Shares of the way from a shoulder to its fingertips.
constexpr float elbow_share = 0.38F, wrist_share = 0.74F;

// The middle of the places where the skin's edges cross a plane, among those that `counts`; or else `point`.
template <class Filter>
Vec3 section_centre(const Surface& skin, Vec3 point, Vec3 normal, const Filter& counts) {
  Box box;
  for (const Triangle& t : skin.triangles) {
    for (int k = 0; k < 3; ++k) {
      const Vec3 a = skin.positions[t[k]], b = skin.positions[t[(k + 1) % 3]];
      const float from = dot(a - point, normal), to = dot(b - point, normal);
      if (from < 0 && to >= 0 && counts(mix(a, b, from / (from - to)))) box.include(mix(a, b, from / (from - to)));
    }
  }
  return is_finite(box.centre()) ? box.centre() : point;
}

}  // namespace

StickFigure guess_figure(const Surface& skin) {
  const Box box = bounds(skin.positions);
  const float height = box.size().y, middle = box.centre().x;
  StickFigure figure;
  const auto add = [&](Bone bone, std::optional<Bone> parent, Vec3 position) {
    figure.anatomy.bones[bone] = std::ssize(figure.skeleton);
    figure.skeleton.push_back({name_of(bone), parent ? figure.anatomy.bones[*parent] : -1});
    figure.anatomy.positions.push_back(position);
  };
  const auto at_level = [&](float level, float from, float to) {
    return section_centre(skin, {middle, box.low.y + level * height, box.centre().z}, upward, [&](Vec3 point) {
      return (point.x - middle - from * height) * (point.x - middle - to * height) < 0;
    });
  };
  const Vec3 hips = at_level(hip_level, -0.12F, 0.12F), chest = at_level(shoulder_level, -0.12F, 0.12F);
  add(Bone::hips, {}, hips);
  add(Bone::head, Bone::hips, at_level(head_level, -0.1F, 0.1F));
  for (const Side side : both_sides) {
    const float sign = side == Side::left ? 1 : -1;
    const Bone leg = on_side(side, Bone::left_upper_leg), arm = on_side(side, Bone::left_upper_arm);
    add(leg, Bone::hips, hips + leftward * (sign * hip_offset * height));
    add(leg + 1, leg, at_level(knee_level, 0, sign * 0.25F));
    add(leg + 2, leg + 1, at_level(ankle_level, 0, sign * 0.3F));

    const Vec3 shoulder = chest + leftward * (sign * shoulder_offset * height);
    const Vec3 tip = std::ranges::max(skin.positions, {}, [&](Vec3 point) {
      return sign * (point.x - middle) > 0.15F * height && point.y > box.low.y + 0.3F * height
                 ? distance(point, shoulder)
                 : 0;
    });
    const auto along_arm = [&](float share) {
      const Vec3 guess = mix(shoulder, tip, share);
      return section_centre(skin, guess, tip - shoulder, [&](Vec3 point) {
        return distance(point, guess) < 0.09F * height && sign * (point.x - guess.x) > -0.035F * height;
      });
    };
    add(arm, Bone::hips, shoulder);
    add(arm + 1, arm, along_arm(elbow_share));
    add(arm + 2, arm + 1, along_arm(wrist_share));
  }
  return figure;
}

// Each vertex goes with the bones that it is nearest, in units of their usual thickness.
std::vector<Influences> guess_weights(const Surface& skin, const StickFigure& figure) {
  struct Stick {
    Bone bone;
    Vec3 end;
    float radius;  // Of the height.
  };
  const Anatomy& anatomy = figure.anatomy;
  std::vector<Stick> sticks{{Bone::hips, anatomy.between(Bone::left_upper_arm), 0.085F},
                            {Bone::head, anatomy.at(Bone::head) + upward * 0.1F, 0.05F}};
  for (const Bone limb : limbs) {
    sticks.push_back({limb, anatomy.at(limb + 1), is_leg(limb) ? 0.05F : 0.03F});
    sticks.push_back({limb + 1, anatomy.at(limb + 2), is_leg(limb) ? 0.035F : 0.025F});
    sticks.push_back(
        {limb + 2, anatomy.at(limb + 2) + (is_leg(limb) ? frontward * 0.1F : anatomy.along(limb + 1) * 0.6F), 0.022F});
  }
  std::vector<Influences> influences;
  for (const Vec3 position : skin.positions) {
    std::vector<std::pair<int, float>> weights;
    for (const auto& [bone, end, radius] : sticks) {
      const float away = nearest_on_triangle(position, anatomy.at(bone), end, end).distance_squared;
      weights.emplace_back(anatomy.bones[bone], std::pow(away / square(radius) + 0.01F, -4.0F));
    }
    influences.push_back(make_influences(std::move(weights)));
  }
  return influences;
}

}  // namespace sartor
