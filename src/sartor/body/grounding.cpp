// Contacts fade in and out, and every correction is smoothed over time.
// Distances and speeds are for an adult, and scaled by the figure's size.
#include "sartor/body/grounding.hpp"

#include "sartor/body/smoothing.hpp"
#include "sartor/core/parallel.hpp"

namespace sartor {
namespace {

// How a hand or foot meets the floor in one frame.
struct Touch {
  float height = 0;   // Of its lowest skin.
  Vec3 slip;          // How far that skin has moved since the frame before.
  float bearing = 0;  // 1 if it is planted, 0 if it is free.
};
using Touches = std::vector<Touch>;

int frames_in(float seconds, float fps) { return static_cast<int>(std::lround(seconds * fps)); }

template <class Measure>
std::vector<float> measure(std::span<const Posture> postures, const Measure& of_posture) {
  std::vector<float> values(postures.size());
  parallel_for(static_cast<int>(values.size()), 16, [&](int frame) { values[frame] = of_posture(postures[frame]); });
  return values;
}

void raise(const Puppet& puppet, Posture& posture, float height) {
  for (const int joint : puppet.carried[puppet.rest.bones[Bone::hips]]) posture[joint].position.y += height;
}

// Even a runner is on the ground for over a quarter of the time.
void level_roughly(const Puppet& puppet, std::span<Posture> postures) {
  std::vector<float> heights =
      measure(postures, [&](const Posture& posture) { return lowest_height(puppet, posture); });
  std::ranges::sort(heights);
  for (Posture& posture : postures) raise(puppet, posture, -heights[heights.size() / 4]);
}

// Toes and hands that point into the floor fold up until they lie along it, so that the figure does not stand on their
// tips.
void fold_tip(const Puppet& puppet, Posture& posture, int joint, Vec3 rest_direction) {
  for (int step = 0; step < 6; ++step) {
    const float depth = -lowest_height(puppet, posture, puppet.carried[joint]);
    const Vec3 direction = posture[joint].turn * rest_direction;
    if (depth <= 0 || direction.y >= 0) return;
    const float angle = std::min(depth / (0.12F * puppet.size), std::asin(std::min(-direction.y, 1.0F)));
    swing(puppet, posture, joint, rotation_about(cross(direction, upward), angle));
  }
}

void fold_tips(const Puppet& puppet, std::span<Posture> postures) {
  for (const Bone limb : limbs) {
    const int joint = puppet.rest.bones[limb + (is_leg(limb) ? 3 : 2)];
    if (joint < 0) continue;
    Vec3 direction = is_leg(limb) ? inverse(puppet.front_from_rest) * frontward : Vec3{};
    if (!is_leg(limb)) {
      for (const Probe& probe : puppet.probes[joint]) direction += probe.rest - puppet.rest.positions[joint];
    }
    parallel_for(static_cast<int>(postures.size()), 16,
                 [&](int frame) { fold_tip(puppet, postures[frame], joint, normalize(direction)); });
  }
}

// Following the skin that is lowest, not a joint, lets a foot roll from heel to toe and pivot on its ball.
Touch find_touch(const Puppet& puppet, const Posture& before, const Posture& now, std::span<const int> joints) {
  Touch touch{lowest_height(puppet, now, joints)};
  float total = 0;
  for (const int joint : joints) {
    for (const Probe& probe : puppet.probes[joint]) {
      const Vec3 position = place(puppet, now, probe);
      const float weight = smoothstep(0.015F * puppet.size, 0, position.y - touch.height);
      if (weight > 0) touch.slip += (position - place(puppet, before, probe)) * weight;
      total += weight;
    }
  }
  touch.slip = touch.slip / total;
  return touch;
}

Touches find_touches(const Puppet& puppet, std::span<const Posture> postures, Bone limb, float fps) {
  const int count = static_cast<int>(postures.size());
  Touches touches(count);
  std::vector<Vec3> slips(count);
  parallel_for(count, 16, [&](int frame) {
    touches[frame] = find_touch(puppet, postures[std::max(frame - 1, 0)], postures[frame],
                                puppet.carried[puppet.rest.bones[limb + 2]]);
    slips[frame] = touches[frame].slip;
  });
  if (count > 1) slips[0] = slips[1];
  slips = blur(slips, frames_in(0.03F, fps));
  for (int frame = 0; frame < count; ++frame) {
    const float speed = length(slips[frame]) * fps / puppet.size, height = touches[frame].height / puppet.size;
    touches[frame].bearing = smoothstep(0.9F, 0.3F, speed) * smoothstep(0.08F, 0.04F, height);
  }
  return touches;
}

// How far to raise the whole figure, so that the lowest of what bears weight is on the floor.
std::vector<float> body_lift(const Puppet& puppet, std::span<const Touches> touches, float fps) {
  std::vector<Wish<float>> wishes(touches[0].size(), {.weight = 0.02F, .step_weight = square(0.05F * fps)});
  for (int frame = 0; frame < wishes.size(); ++frame) {
    float lowest = infinity, sum = 0;
    for (const Touches& limb : touches) lowest = std::min(lowest, limb[frame].height);
    for (const Touches& limb : touches) {
      const float weight = limb[frame].bearing * smoothstep(0.03F * puppet.size, 0, limb[frame].height - lowest);
      wishes[frame].weight += weight;
      sum -= weight * limb[frame].height;
    }
    wishes[frame].value = sum / wishes[frame].weight;
  }
  return settle(wishes);
}

// How far to move a hand or foot from where the lifted figure has it.
std::vector<Vec3> limb_shifts(const Puppet& puppet, const Touches& touches, std::span<const float> lift, float fps) {
  const int count = static_cast<int>(touches.size());
  std::vector<Wish<float>> down(count);
  std::vector<Wish<Vec3>> along(count);
  for (int frame = 0; frame < count; ++frame) {
    const Touch& touch = touches[frame];
    const float height = touch.height + lift[frame];
    const float planted = square(touch.bearing * smoothstep(0.05F, 0.02F, height / puppet.size));
    const float hold = 200 * planted, grip = square(planted * fps), ease = square(0.06F * fps);
    down[frame] = {1 + hold, -height * hold / (1 + hold), ease};
    along[frame] = {1, {}, grip + ease, Vec3{touch.slip.x, 0, touch.slip.z} * (-grip / (grip + ease))};
  }
  const std::vector<float> rise = settle(down);
  std::vector<float> depths(count);
  for (int frame = 0; frame < count; ++frame)
    depths[frame] = std::max(0.0F, -(touches[frame].height + lift[frame] + rise[frame]));
  depths = envelope(depths, frames_in(0.03F, fps));

  // A foot that is meant to slide is not held back for more than a hand's breadth.
  std::vector<Vec3> shifts = settle(along);
  for (int frame = 0; frame < count; ++frame) {
    shifts[frame] = shifts[frame] / std::hypot(1.0F, length(shifts[frame]) / (0.08F * puppet.size));
    shifts[frame].y = rise[frame] + depths[frame];
  }
  return shifts;
}

// How far the hips must sink for a leg to reach its goal.
float overreach(const Puppet& puppet, const Posture& posture, Bone leg, Vec3 goal) {
  const Vec3 hip = posture[puppet.rest.bones[leg]].position, ankle = posture[puppet.rest.bones[leg + 2]].position;
  const float straight = length(puppet.rest.along(leg)) + length(puppet.rest.along(leg + 1));
  return (distance(hip, goal) - std::max(0.998F * straight, distance(hip, ankle))) *
         smoothstep(0.3F, 0.7F, normalize(hip - goal).y);
}

// Where a knee, the back or the head would be under the floor, the whole figure rises.
void keep_above_floor(const Puppet& puppet, std::span<Posture> postures, float fps) {
  const auto depth = [&](const Posture& posture) { return std::max(0.0F, -lowest_height(puppet, posture)); };
  const std::vector<float> lift = envelope(measure(postures, depth), frames_in(0.05F, fps));
  for (int frame = 0; frame < postures.size(); ++frame) raise(puppet, postures[frame], lift[frame]);
}

}  // namespace

void stand_on_floor(const Puppet& puppet, std::span<Posture> postures, float fps) {
  const int count = static_cast<int>(postures.size());
  level_roughly(puppet, postures);
  fold_tips(puppet, postures);
  std::array<Touches, limbs.size()> touches;
  for (int limb = 0; limb < limbs.size(); ++limb) touches[limb] = find_touches(puppet, postures, limbs[limb], fps);
  const std::vector<float> lift = body_lift(puppet, touches, fps);
  for (int frame = 0; frame < count; ++frame) raise(puppet, postures[frame], lift[frame]);

  std::array<std::vector<Vec3>, limbs.size()> goals;
  std::vector<float> sink(count);
  for (int limb = 0; limb < limbs.size(); ++limb) {
    goals[limb] = limb_shifts(puppet, touches[limb], lift, fps);
    for (int frame = 0; frame < count; ++frame) {
      const Vec3 goal = goals[limb][frame] += postures[frame][puppet.rest.bones[limbs[limb] + 2]].position;
      if (is_leg(limbs[limb]))
        sink[frame] = std::max(sink[frame], overreach(puppet, postures[frame], limbs[limb], goal));
    }
  }
  sink = envelope(sink, frames_in(0.08F, fps));
  parallel_for(count, 16, [&](int frame) {
    raise(puppet, postures[frame], -sink[frame]);
    for (int limb = 0; limb < limbs.size(); ++limb) {
      // A free arm sinks with the shoulders.
      const float free = is_leg(limbs[limb]) ? 0 : smoothstep(0, 0.2F * puppet.size, touches[limb][frame].height);
      reach(puppet, postures[frame], limb, goals[limb][frame] - upward * (free * sink[frame]));
    }
  });
  keep_above_floor(puppet, postures, fps);
}

}  // namespace sartor
