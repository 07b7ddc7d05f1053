#include "sartor/body/performance.hpp"

#include "sartor/body/joint_tree.hpp"
#include "sartor/core/error.hpp"
#include "sartor/core/parallel.hpp"

namespace sartor {
namespace {

using enum Bone;

constexpr float context_seconds = 1.5F;  // Longer than any jump, so that a window always sees the floor.
constexpr float standing = 0.8F;         // The uprightness of legs splayed by 37°.

// One pose in the file's own space.
struct Snapshot : Anatomy {
  std::vector<Quat> rotations;
};

Snapshot snapshot(const Skeleton& skeleton, const Humanoid& bones, const Pose& pose) {
  Snapshot shot{{bones, {}}, {}};
  for (const Affine& world : world_from_joints(skeleton, pose)) {
    if (!is_finite(world.translation + world.linear.x)) throw Error("the motion has values that are not finite");
    shot.positions.push_back(world.translation);
    shot.rotations.push_back(to_transform(world).rotation);
  }
  return shot;
}

float angle_between(Quat a, Quat b) {
  const Quat q = a * inverse(b);
  return 2 * std::atan2(length(Vec3{q.x, q.y, q.z}), std::abs(q.w));
}

// The most that any bone of a limb turns between two poses.
float change(const Snapshot& a, const Snapshot& b) {
  float most = 0;
  for (const Bone limb : limbs) {
    for (const int joint : {a.bones[limb], a.bones[limb + 1]})
      most = std::max(most, angle_between(a.rotations[joint], b.rotations[joint]));
  }
  return most;
}

// The times of the channel that has the most.
std::vector<float> key_times(const Clip& clip) {
  const auto count = [](const Channel& channel) {
    return channel.property == Property::key_weights ? 0 : channel.times.size();
  };
  const auto densest = std::ranges::max_element(clip.channels, {}, count);
  if (densest == clip.channels.end() || count(*densest) == 0) throw Error("the clip '{}' moves no joint", clip.name);
  return densest->times;
}

// A standing first frame was inserted if the motion leaps from it, at once or smeared over a few keys, and then goes on
// calmly. Returns the first calm key, or 0.
template <class AtTime>
int inserted_keys(std::span<const float> times, const AtTime& at_time) {
  const Snapshot opening = at_time(times[0]);
  if (uprightness(opening) <= standing) return 0;
  for (int key = 1; key + 2 < times.size() && times[key] - times[0] < 0.1F; ++key) {
    const float usual = change(at_time(times[key + 1]), at_time(times[key + 2]));
    if (change(opening, at_time(times[key])) > radians(key == 1 ? 15 : 45) + 3 * key * usual) return key;
  }
  return 0;
}

// The keys' own rate, or a multiple of it, so that frames fall on keys.
float frame_rate(std::span<const float> times) {
  if (times.size() < 2 || times.back() <= times.front()) return 30;
  const float rate = (times.size() - 1) / (times.back() - times.front());
  return std::min(rate * std::ceil(29.9F / rate), 120.0F);
}

// Up is the rest pose's up, unless the figure stands on a floor that is square to another axis; lying down is no
// reason.
Vec3 world_up(std::span<const Snapshot> survey, Vec3 rest_up) {
  Vec3 posture, pelvis;
  for (const Snapshot& shot : survey) {
    posture += normalize(shot.at(head) - shot.between(left_foot)) / survey.size();
    pelvis += shot.between(left_upper_leg) / (leg_length(shot) * survey.size());
  }
  const Vec3 axis = nearest_axis(posture);
  const bool stands = dot(posture, axis) > 0.8F && std::abs(dot(pelvis, axis) - 1) < 0.4F;
  return stands || axis == upward ? axis : rest_up;
}

// Turns a joint of the reference without its children, so that what counted as turned by `turn` counts as neutral.
void redefine_neutral(Snapshot& reference, int joint, Quat turn) {
  reference.rotations[joint] = turn * reference.rotations[joint];
}

// The T pose of CMU's conversions tips the head and kinks the neck. In a neutral pose their bones point straight up.
void straighten_neck(Snapshot& reference, const Skeleton& skeleton) {
  const int top = reference.bones[head];
  std::vector<int> chain = path_down(skeleton, common_ancestor(skeleton, top, reference.bones[left_hand]), top);
  const std::vector<int> crown = longest_branch(skeleton, reference.positions, top);
  if (crown.size() == 1) chain.push_back(crown[0]);
  for (int k = 1; k < chain.size(); ++k) {
    const Vec3 bone = reference.positions[chain[k]] - reference.positions[chain[k - 1]];
    if (normalize(bone).y > std::cos(radians(25)))
      redefine_neutral(reference, chain[k - 1], rotation_between(bone, upward));
  }
}

// A rest pose seldom has its soles flat, but a foot is flat whenever its ankle is as low as it gets.
void flatten_foot(Snapshot& reference, std::span<const Snapshot> survey, Side side, Vec3 up) {
  const Bone foot = on_side(side, left_foot);
  const int joint = reference.bones[foot];
  std::vector<std::pair<float, Vec3>> stances;  // The ankle's height, and up as the reference foot would see it.
  for (const Snapshot& shot : survey) {
    const Vec3 normal = reference.rotations[joint] * inverse(shot.rotations[joint]) * up;
    if (normal.y > std::cos(radians(35))) stances.emplace_back(dot(shot.at(foot), up), normal);
  }
  if (stances.empty()) return;
  std::ranges::stable_sort(stances, {}, [](const auto& stance) { return stance.first; });
  Vec3 normal;
  for (int k = 0; k <= stances.size() / 5; ++k) normal += stances[k].second;
  const Quat level = rotation_between(normal, upward);
  redefine_neutral(reference, joint, level);
  if (reference.bones.has(foot + 1)) {
    redefine_neutral(reference, reference.bones[foot + 1], level);
    reference.positions[reference.bones[foot + 1]] = reference.at(foot) + level * reference.along(foot);
  }
}

// A pop is a step that is far from the median of the steps around it. The frames near it are replaced by an even turn,
// which removes a spike and spreads a jump. Returns whether there were any.
bool smooth_pops(std::vector<Quat>& turns, float fps) {
  const int last = static_cast<int>(turns.size()) - 1, margin = static_cast<int>(std::lround(0.03F * fps));
  std::vector<Vec3> steps;  // Axis times about the angle.
  for (int frame = 0; frame < last; ++frame) {
    const Quat q = turns[frame + 1] * inverse(turns[frame]);
    steps.push_back(Vec3{q.x, q.y, q.z} * std::copysign(2.0F, q.w));
  }
  std::vector<bool> replaced(turns.size());
  for (int step = 0; step < last && last >= 5; ++step) {
    Vec3 median;
    for (int axis = 0; axis < 3; ++axis) {
      std::array<float, 5> near{};
      for (int k = 0; k < 5; ++k) near[k] = steps[std::clamp(step - 2, 0, last - 5) + k][axis];
      std::ranges::sort(near);
      median[axis] = near[2];
    }
    if (distance(steps[step], median) < radians(600) / fps + length(median)) continue;
    for (int frame = std::max(step + 1 - margin, 1); frame <= std::min(step + margin, last - 1); ++frame)
      replaced[frame] = true;
  }
  for (int from = 0, to = 1; to <= last; from = to++) {
    while (replaced[to]) ++to;
    for (int frame = from + 1; frame < to; ++frame)
      turns[frame] = slerp(turns[from], turns[to], static_cast<float>(frame - from) / (to - from));
  }
  return std::ranges::count(replaced, true) > 0;
}

// Spaces frames evenly over the window, and on to either side of it. Returns the time of the first.
float choose_frames(Performance& performance, float first, float last, const RetargetOptions& options) {
  if (!(options.start >= 0 && options.seconds > 0))
    throw Error("the start must be at least 0 s and the length above 0 s");
  const float from = first + options.start, span = std::min(options.seconds, last - from);
  if (options.start > 0 && span <= 0)
    throw Error("the motion ends at {:.2f} s, before the start at {:g} s", last - first, options.start);
  const int steps = static_cast<int>(std::ceil(span * performance.fps - 0.05F));
  if (steps > 0) performance.fps = steps / span;
  const auto context = [&](float spare) {
    return static_cast<int>(std::clamp(spare, 0.0F, context_seconds) * performance.fps);
  };
  performance.begin = context(options.start);
  performance.end = performance.begin + steps + 1;
  performance.pelvis.resize(performance.end + context(last - from - span));
  return from - performance.begin / performance.fps;
}

}  // namespace

Performance read_performance(const Body& source, const Clip& clip, const RetargetOptions& options,
                             const Progress& progress) {
  const Skeleton& skeleton = source.skeleton;
  const Humanoid bones = map_bones(source, options.bones);
  const auto at_time = [&](float time) { return snapshot(skeleton, bones, sample_pose(clip, skeleton, time)); };
  const std::vector<float> times = key_times(clip);

  const int lead = inserted_keys(times, at_time);
  const bool inserted = lead > 0;
  if (inserted) progress.note("dropped the T pose that was inserted before the motion");
  const float first = inserted ? times[lead] : 0, last = duration(clip);

  // What is learned of the rig comes from the whole clip, so that every window of it plays alike.
  std::vector<Snapshot> survey(200);
  parallel_for(static_cast<int>(survey.size()), 16,
               [&](int k) { survey[k] = at_time(mix(first, last, (k + 0.5F) / survey.size())); });
  Snapshot reference = inserted ? at_time(times[0]) : snapshot(skeleton, bones, rest_pose(skeleton));
  if (uprightness(reference) < standing) {
    reference = std::ranges::max(survey, {}, [](const Snapshot& shot) { return uprightness(shot); });
    progress.note("the motion's rest pose does not stand, so its most upright frame serves as the neutral pose");
  }
  if (!(leg_length(reference) > 0)) throw Error("the motion's legs have no length");

  const Quat front_from_rest = face_front(reference);
  for (Quat& rotation : reference.rotations) rotation = front_from_rest * rotation;
  const Vec3 rest_up = inverse(front_from_rest) * upward, up = world_up(survey, nearest_axis(rest_up));
  const Vec3 left = dot(up, rest_up) > 0.9F ? nearest_axis(inverse(front_from_rest) * leftward)
                    : std::abs(up.x) < 0.5F ? leftward
                                            : frontward;
  const Quat world_from_file = inverse(frame_of(left, up));
  if (up != upward) progress.note(fmt::format("the motion has {} up", up.x != 0 ? 'X' : up.y != 0 ? 'Y' : 'Z'));
  if (inserted) straighten_neck(reference, skeleton);
  for (const Side side : both_sides) flatten_foot(reference, survey, side, up);

  Performance performance{.reference = {bones, reference.positions}, .fps = frame_rate(times)};
  const float start = choose_frames(performance, first, last, options);
  performance.turns.assign(skeleton.size(), std::vector<Quat>(performance.pelvis.size()));
  parallel_for(static_cast<int>(performance.pelvis.size()), 16, [&](int frame) {
    const Snapshot shot = at_time(std::max(first, start + frame / performance.fps));
    performance.pelvis[frame] = world_from_file * shot.between(left_upper_leg);
    for (int joint = 0; joint < skeleton.size(); ++joint) {
      performance.turns[joint][frame] = world_from_file * shot.rotations[joint] * inverse(reference.rotations[joint]);
    }
  });
  int popped = 0;
  for (int joint = 0; joint < skeleton.size(); ++joint)
    popped += smooth_pops(performance.turns[joint], performance.fps) && bones.uses(joint);
  if (popped > 0) progress.note(fmt::format("smoothed sudden pops in {} of the motion's bones", popped));
  return performance;
}

}  // namespace sartor
