// The left half is modelled and then mirrored. The tables are in millimetres.
#include "sartor/builtin/figure.hpp"

#include "sartor/builtin/rig.hpp"

namespace sartor::builtin {
namespace {

constexpr float millimetre = 0.001F;
constexpr Vec3 in_trunk{1, 0, 0}, in_arm{0, 1, 0}, in_leg{0, 0, 1};
constexpr int trunk_points = 16, limb_points = 10;

struct TrunkSection {
  Vec2 front, back;  // Height and depth on the centre line.
  float half_width;
  float side_lift;   // Of the sides above the line from front to back.
  float squareness;  // 0 for an ellipse, 1 for a rectangle.
  float taper;       // How much narrower the front is than the middle.
};

// clang-format off
constexpr auto trunk_sections = std::to_array<TrunkSection>({
    {{ 868,  58}, { 852,  -80}, 167, 22, 0.28F, 0},      // Groin.
    {{ 925,  76}, { 915, -102}, 165, 15, 0.20F, 0},      // Hips.
    {{ 985,  86}, { 980,  -94}, 151,  8, 0.16F, 0},
    {{1045,  86}, {1045,  -68}, 129,  3, 0.12F, 0},
    {{1105,  82}, {1105,  -52}, 106,  0, 0.10F, 0},      // Waist.
    {{1160,  88}, {1160,  -62}, 114,  0, 0.12F, 0},
    {{1215,  96}, {1215,  -80}, 127,  0, 0.16F, 0},
    {{1268,  96}, {1268,  -93}, 135,  0, 0.20F, 0},      // Bust.
    {{1318,  84}, {1318,  -97}, 138,  0, 0.22F, 0},      // Armpit.
    {{1358,  67}, {1360,  -96}, 142,  0, 0.20F, 0},
    {{1392,  49}, {1405,  -90}, 142,  0, 0.14F, 0},
    {{1420,  32}, {1445,  -80}, 131,  0, 0.00F, 0.05F},  // Shoulders.
    {{1443,  21}, {1478,  -69},  68,  6, 0.00F, 0.10F},
    {{1475,  21}, {1508,  -61},  46,  0, 0.00F, 0.05F},  // Neck.
    {{1522,  26}, {1545,  -56},  44,  0, 0.00F, 0.05F},
    {{1541,  52}, {1575,  -59},  47, -2, 0.00F, 0.16F},
    {{1533,  90}, {1603,  -76},  58,  0, 0.00F, 0.30F},  // Jaw.
    {{1588, 100}, {1636,  -89},  72,  0, 0.00F, 0.15F},
    {{1648, 104}, {1673,  -90},  77,  0, 0.00F, 0.03F},
    {{1700,  89}, {1711,  -72},  67,  0, 0.00F, 0},
    {{1737,  53}, {1741,  -38},  39,  0, 0.00F, 0},      // Crown.
});
// clang-format on
constexpr Vec3 crotch{0, 822, -8}, crown{0, 1752, 8};
constexpr int armpit_row = 8, shoulder_row = 11, side_column = 4;

struct LegSection {
  Vec2 front, back;    // Height and depth. Along the foot they become the instep and the sole.
  float inner, outer;  // From the centre plane.
  float squareness;    // Of the back half.
};

// clang-format off
constexpr auto leg_sections = std::to_array<LegSection>({
    {{800,  80}, {795, -76},  8, 167, 0},     // Thigh.
    {{720,  80}, {720, -65}, 18, 159, 0},
    {{640,  68}, {640, -52}, 30, 148, 0},
    {{565,  53}, {565, -41}, 41, 136, 0},
    {{505,  47}, {505, -41}, 41, 130, 0},     // Knee.
    {{448,  31}, {448, -55}, 47, 131, 0},
    {{372,  24}, {372, -81}, 37, 142, 0},     // Calf.
    {{288,  14}, {288, -71}, 52, 133, 0},
    {{200,   5}, {200, -55}, 68, 119, 0},
    {{122,   1}, {115, -50}, 73, 113, 0},     // Ankle.
    {{ 92,  12}, { 52, -61}, 67, 120, 0},
    {{ 76,  30}, { -8, -80}, 65, 122, 0.3F},  // Heel.
    {{ 60,  54}, {  5,   2}, 68, 125, 0.5F},
    {{ 35,  96}, { -3,  82}, 57, 136, 0.5F},  // Ball.
    {{ 23, 134}, { -1, 132}, 61, 128, 0.5F},
    {{ 15, 166}, {  2, 165}, 73, 102, 0.2F},
});

// In the arm's axes.
struct ArmSection {
  Vec2 top, bottom;
  float back, front;
  float flatness;  // 0 for an ellipse, 1 for a row of knuckles.
};

constexpr ArmSection armhole{{-41, 19}, {34, -67}, -52, 50, 0};
constexpr auto arm_sections = std::to_array<ArmSection>({
    {{  4, 43}, { 62, -44}, -48, 48, 0},     // Deltoid.
    {{ 76, 42}, {108, -41}, -44, 43, 0},
    {{180, 35}, {190, -36}, -39, 38, 0},
    {{278, 27}, {278, -28}, -31, 26, 0},     // Elbow.
    {{338, 31}, {338, -31}, -35, 35, 0},
    {{440, 20}, {440, -21}, -26, 26, 0},
    {{516, 14}, {516, -14}, -20, 21, 0},     // Wrist.
    {{546, 14}, {546, -18}, -29, 28, 0.3F},
    {{584, 13}, {584, -15}, -36, 34, 0.7F},
    {{620,  9}, {617, -11}, -33, 34, 1},     // Knuckles.
});

struct Digit {
  float length, radius;
  float spread;       // Degrees from the arm's line toward the thumb.
  float droop, curl;  // Degrees toward the palm: at the root, and more at each joint.
};

constexpr std::array<Digit, 4> fingers{{{78, 8.6F, 1, 0, 8}, {86, 8.6F, 0, 12, 13}, {80, 8.2F, -1, 10, 13}, {64, 7.4F, -7, 1, 12}}};
constexpr Digit thumb{76, 11, 25, 30, -7};
// clang-format on

// A point on a superellipse (Barr, 1981), drawn large enough to shrink back onto it.
Vec2 rounded(float angle, float squareness, int points) {
  const auto square = [&](float v) { return std::copysign(std::pow(std::abs(v), 1 - squareness), v); };
  const auto snap = [](float v) { return std::abs(v) < 1e-5F ? 0 : v; };
  return Vec2{square(snap(std::cos(angle))), square(snap(std::sin(angle)))} * oversize(points);
}

// From the centre front, round the left side, to the centre back.
std::vector<Vec3> points_of(const TrunkSection& section) {
  std::vector<Vec3> points;
  for (int k = 0; k <= trunk_points / 2; ++k) {
    const auto [forward, out] = rounded(2 * pi * k / trunk_points, section.squareness, trunk_points);
    const Vec2 profile = mix(section.back, section.front, (1 + forward) / 2);
    const float x = out * section.half_width * (1 - section.taper * forward);
    points.push_back(Vec3{x, profile.x + section.side_lift * out * out, profile.y} * millimetre);
  }
  return points;
}

// In step with half of the trunk, then on through the inseam.
std::vector<Vec3> points_of(const LegSection& section) {
  std::vector<Vec3> points;
  for (int k = 0; k < limb_points; ++k) {
    const float angle = 2 * pi * (k - side_column) / limb_points;
    const auto [out, back] = rounded(angle, k > side_column ? section.squareness : 0, limb_points);
    const Vec2 profile = mix(section.front, section.back, (1 + back) / 2);
    points.push_back(Vec3{mix(section.inner, section.outer, (1 + out) / 2), profile.x, profile.y} * millimetre);
  }
  return points;
}

// Five points over the top from front to back, then five returning underneath.
std::vector<Vec3> points_of(const ArmSection& section) {
  std::vector<Vec3> points;
  for (int k = 0; k < limb_points; ++k) {
    const Vec2 knuckle = k < 5 ? Vec2{1, (k - 2) / 2.0F} : Vec2{-1, (7 - k) / 2.0F};
    const auto [up, back] = mix(rounded(2 * pi * (k - 2) / limb_points, 0, limb_points), knuckle, section.flatness);
    const Vec2 profile = mix(section.bottom, section.top, (1 + up) / 2);
    const Vec3 local{profile.x, profile.y, mix(section.front, section.back, (1 + back) / 2)};
    points.push_back(world_from_arm() * (local * millimetre));
  }
  return points;
}

// Returns its rows. The armhole is left open, and the two places inside it have no vertex.
std::vector<Loop> add_trunk(Cage& cage) {
  std::vector<Loop> rows;
  for (int row = 0; row < trunk_sections.size(); ++row) {
    Loop& added = rows.emplace_back();
    for (const Vec3& point : points_of(trunk_sections[row])) {
      const bool in_armhole = row > armpit_row && row < shoulder_row && added.size() == side_column;
      // The thighs take hold of the front and sides of the hips sooner than of the seat.
      const float on_thigh = row < 2 ? smoothstep(-0.02F, 0.10F, point.x) * (row == 0 ? 0.62F : 0.2F) : 0;
      added.push_back(in_armhole ? -1 : add_vertices(cage, {&point, 1}, mix(in_trunk, in_leg, on_thigh)).front());
    }
    for (int k = 0; row > 0 && k < trunk_points / 2; ++k) {
      const Quad quad{rows[row - 1][k], rows[row - 1][k + 1], added[k + 1], added[k]};
      if (std::ranges::min(quad) >= 0) cage.quads.push_back(quad);
    }
  }
  const int top = add_vertices(cage, std::array{crown * millimetre}, in_trunk).front();
  const Loop& last = rows.back();
  for (int k = 0; k < trunk_points / 2; k += 2) cage.quads.push_back({last[k], last[k + 1], last[k + 2], top});
  return rows;
}

void add_leg(Cage& cage, Loop loop) {
  loop.push_back(add_vertices(cage, std::array{crotch * millimetre}, mix(in_trunk, in_leg, 0.3F)).front());
  for (const LegSection& section : leg_sections) loop = extrude(cage, loop, points_of(section), in_leg);
  std::ranges::rotate(loop, loop.begin() + 2);  // So that the rungs at the toe run across the foot's width.
  cap(cage, loop);
}

// `loop` starts at the top corner nearest the thumb, and runs over the top.
void add_digit(Cage& cage, Loop loop, const Digit& digit) {
  constexpr std::array<Vec2, 4> corners{{{1, 1}, {1, -1}, {-1, -1}, {-1, 1}}};
  constexpr std::array<Vec2, 3> steps_and_radii{{{0.24F, 1}, {0.40F, 0.92F}, {0.42F, 0.74F}}};
  Vec3 centre;
  for (const int v : loop) centre += cage.positions[v] / 4;
  Quat world_from_digit = to_quat(world_from_arm().linear) * rotation_about({0, -1, 0}, radians(digit.spread)) *
                          rotation_about({0, 0, -1}, radians(digit.droop));
  for (const auto [step, radius] : steps_and_radii) {
    centre += world_from_digit * Vec3{step * digit.length * millimetre, 0, 0};
    const float half_side = radius * digit.radius * millimetre * oversize(4) / std::numbers::sqrt2_v<float>;
    std::vector<Vec3> points;
    for (const Vec2 corner : corners)
      points.push_back(centre + world_from_digit * Vec3{0, corner.x, corner.y} * half_side);
    loop = extrude(cage, loop, points, in_arm);
    world_from_digit = world_from_digit * rotation_about({0, 0, -1}, radians(digit.curl));
  }
  cap(cage, loop);
}

Loop shape_armhole(Cage& cage, const std::vector<Loop>& rows) {
  constexpr std::array<std::array<int, 2>, limb_points> places{
      {{2, -1}, {3, -1}, {3, 0}, {3, 1}, {2, 1}, {1, 1}, {0, 1}, {0, 0}, {0, -1}, {1, -1}}};
  const std::vector<Vec3> points = points_of(armhole);
  Loop loop;
  for (const auto& [row, column] : places) {
    const int v = rows[armpit_row + row][side_column + column];
    cage.positions[v] = points[loop.size()];
    cage.tags[v] = mix(in_trunk, in_arm, 0.3F);
    loop.push_back(v);
  }
  return loop;
}

void add_arm(Cage& cage, Loop loop) {
  constexpr int thumb_row = arm_sections.size() - 2;
  for (int row = 0; row < arm_sections.size(); ++row) {
    loop = extrude(cage, loop, points_of(arm_sections[row]), row == 0 ? mix(in_trunk, in_arm, 0.8F) : in_arm);
    if (row != thumb_row) continue;
    const auto [a, b, c, d] = cage.quads.back();  // The one that faces forward.
    cage.quads.pop_back();
    add_digit(cage, {a, d, c, b}, thumb);
  }
  for (int k = 0; k < fingers.size(); ++k)
    add_digit(cage, {loop[k], loop[k + 1], loop[8 - k], loop[9 - k]}, fingers[k]);
}

}  // namespace

Cage make_figure() {
  Cage cage;
  const std::vector<Loop> rows = add_trunk(cage);
  add_leg(cage, rows.front());
  add_arm(cage, shape_armhole(cage, rows));
  mirror(cage);
  return subdivide(subdivide(cage));
}

}  // namespace sartor::builtin
