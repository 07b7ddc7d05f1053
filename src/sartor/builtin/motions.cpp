// The choreography of the walk and the twirl. Times are in seconds and angles in degrees.
#include "sartor/builtin/builtin.hpp"
#include "sartor/builtin/curve.hpp"
#include "sartor/builtin/poser.hpp"

namespace sartor {
namespace {

using namespace builtin;

constexpr float stride_time = 1.1F, stride_length = 1.16F;  // Of two steps.

// `strides` is whole as this foot's heel strikes.
Footing walking_foot(float strides, Side side) {
  const float whole = std::floor(strides), phase = strides - whole;
  const float swung = curve(phase, {{0.57F, 0}, {0.76F, 0.5F}, {1, 1}});
  const float lift = curve(phase, {{0.57F, 0}, {0.70F, 0.026F}, {0.86F, 0.008F}, {1, 0}});
  const float pitch = curve(phase, {{0, -13}, {0.11F, 0}, {0.25F, 0}, {0.48F, 24}, {0.65F, 62}, {0.84F, 10}, {1, -13}});
  // The feet land almost on one line, so each swings round the other.
  const float out = 0.035F + 0.075F * std::sin(pi * swung);
  const float ahead = (whole + swung + (side == Side::left ? 0 : 0.5F)) * stride_length + 0.385F;
  return {{outward(side) * out, lift, ahead}, outward(side) * 6, pitch};
}

Gesture walking_arm(float strides) {
  const auto forward = [&](float lag) { return -std::cos(2 * pi * (strides - lag)); };
  return {{17 - forward(0.03F), -7 + 13 * forward(0.03F), -8}, {17 + 8 * forward(0.1F), 12, -9 + 5 * forward(0.2F)}};
}

Attitude walk(float time) {
  const float strides = time / stride_time + 0.25F;
  // Each peaks at that part of the stride, which begins with the left heel.
  const auto wave = [&](float peak) { return std::cos(2 * pi * (strides - peak)); };
  return {.centre = {0.020F * wave(0.27F), 0, strides * stride_length},
          .pelvis = {2, -8 * wave(0), 6 * wave(0.2F)},
          .chest = {-2, 5 * wave(0.02F), -1.5F * wave(0.22F) + 2 * wave(0.27F)},
          .head = {-2, wave(0.05F), -0.5F * wave(0.3F)},
          .arms = {walking_arm(strides), walking_arm(strides - 0.5F)},
          .feet = {walking_foot(strides, Side::left), walking_foot(strides - 0.5F, Side::right)}};
}

// The twirl is a pirouette to the left, on the ball of the left foot, which stands here.
constexpr Vec3 pivot{0, 0, 0.1F};
constexpr float turns = 2;

float twirl_heading(float time) {
  constexpr float wound = -32, start = 1.0F, speeding = 0.7F, slowing = 1.15F, stop = 4.35F, end = turns * 360 - 8;
  // The integral of a smooth step from 0 to 1 that begins at `from` and takes `span`.
  const auto ramp = [&](float from, float span) {
    const float t = std::clamp((time - from) / span, 0.0F, 1.0F);
    return span * t * t * t * (1 - t / 2) + std::max(time - from - span, 0.0F);
  };
  constexpr float speed = (end - wound) / (stop - start - (speeding + slowing) / 2);
  return wound * smoothstep(0.2F, 1.05F, time) + speed * (ramp(start, speeding) - ramp(stop - slowing, slowing));
}

Footing pivoting_foot(float time, float heading) {
  const float stepped = smoothstep(0.25F, 0.8F, time);
  const Vec3 ball =
      mix(Vec3{0.02F, 0, 0.03F}, pivot, stepped) + Vec3{0, 0.025F * std::pow(std::sin(pi * stepped), 2.0F), 0};
  const float turned = std::max(heading + 22, 0.0F) * smoothstep(1.1F, 1.45F, time);
  return {ball, turned, curve(time, {{0.2F, 22}, {0.45F, 30}, {0.95F, 2}, {1.55F, 42}, {3.8F, 42}, {4.6F, 0}})};
}

// It pushes off, is carried pointed behind the other calf, and comes down on its toes to the side.
Footing free_foot(float time, float heading) {
  const Vec3 start{-0.14F, 0, -0.06F}, carried{-0.085F, 0.17F, -0.31F}, landed{-0.03F, 0, -0.35F};
  const float away = smoothstep(1.22F, 1.7F, time), back = smoothstep(3.6F, 4.25F, time);
  const float lift = smoothstep(1.18F, 1.85F, time) * (1 - smoothstep(3.5F, 4.3F, time));
  const float followed = mix(heading * away, turns * 360, smoothstep(3.95F, 4.25F, time));
  const Vec3 place = mix(mix(start - pivot, carried, away), landed - pivot, back);
  return {pivot + turn(followed) * Vec3{place.x, carried.y * lift, place.z}, followed - mix(24.0F, 20.0F, back),
          curve(time, {{0.9F, 0}, {1.25F, 35}, {1.85F, 90}, {3.5F, 90}, {4.3F, 66}, {5, 62}})};
}

// The forearm and hand trail the upper arm.
Gesture rising_arm(float time) {
  return {curve<Vec3>(time, {{0.1F, {28, -2, -5}},
                             {0.95F, {48, 38, 20}},
                             {1.55F, {82, 8, -10}},
                             {2.4F, {124, 6, -34}},
                             {3.5F, {130, 6, -38}},
                             {4.4F, {88, 2, -30}},
                             {5.5F, {50, -8, -22}}}),
          curve<Vec3>(time - 0.12F, {{0.1F, {16, 10, -10}},
                                     {0.95F, {52, 10, 12}},
                                     {1.55F, {24, 15, 14}},
                                     {2.4F, {20, 44, 10}},
                                     {3.5F, {19, 48, 4}},
                                     {4.4F, {24, 24, -18}},
                                     {5.6F, {30, 36, -12}}})};
}

Gesture opening_arm(float time) {
  return {curve<Vec3>(time, {{0.1F, {27, -4, -5}},
                             {0.95F, {52, -16, 5}},
                             {1.6F, {66, 10, 5}},
                             {2.4F, {74, -6, 0}},
                             {3.6F, {74, -8, 0}},
                             {4.5F, {56, 4, -4}},
                             {5.5F, {34, -10, -4}}}),
          curve<Vec3>(time - 0.12F, {{0.1F, {16, 10, -10}},
                                     {0.95F, {16, 5, 10}},
                                     {1.6F, {30, 0, 14}},
                                     {2.4F, {17, 0, -8}},
                                     {3.6F, {15, 0, -12}},
                                     {4.5F, {20, 8, -24}},
                                     {5.6F, {22, 16, -26}}})};
}

Attitude twirl(float time) {
  const float heading = twirl_heading(time);
  const Vec3 shift = curve<Vec3>(time, {{0.2F, {-0.095F, 0, -0.07F}},
                                        {0.55F, {-0.09F, -0.006F, -0.06F}},
                                        {1.05F, {-0.05F, -0.04F, 0.01F}},
                                        {1.65F, pivot},
                                        {3.8F, pivot},
                                        {4.5F, {-0.03F, -0.008F, 0.01F}},
                                        {5.3F, {-0.012F, 0, -0.005F}}});
  // While she spins, her pelvis circles the pivot a little to the side of the free leg.
  const Vec3 balance = Vec3{-0.025F, 0, -0.015F} * (smoothstep(1.2F, 1.8F, time) * (1 - smoothstep(3.6F, 4.3F, time)));
  return {.heading = heading,
          .centre = shift + turn(heading) * balance,
          .pelvis = curve<Vec3>(
              time, {{0.2F, {1, 0, -5}}, {1, {5, 8, -1}}, {1.8F, {3, 0, 2}}, {3.8F, {3, 0, 2}}, {5.2F, {5, -6, 6}}}),
          .chest = curve<Vec3>(time, {{0.2F, {-2, 0, 3}},
                                      {0.95F, {5, -16, 2}},
                                      {1.55F, {-2, 12, 0}},
                                      {2.5F, {-8, 6, 5}},
                                      {3.6F, {-8, 2, 5}},
                                      {4.5F, {-2, 16, 0}},
                                      {5.5F, {-3, 8, -4}}}),
          .head = curve<Vec3>(time, {{0.2F, {0, 0, -2}},
                                     {0.95F, {7, 10, 2}},
                                     {1.5F, {0, 28, 0}},
                                     {2.5F, {-12, 20, 9}},
                                     {3.5F, {-12, 18, 9}},
                                     {4.4F, {-2, 12, 2}},
                                     {5.7F, {-4, 22, 7}}}),
          .arms = {rising_arm(time), opening_arm(time)},
          .feet = {pivoting_foot(time, heading), free_foot(time, heading)}};
}

}  // namespace

Scene make_walk() { return perform("walk", 4 * stride_time, walk); }

Scene make_twirl() { return perform("twirl", 6, twirl); }

}  // namespace sartor
