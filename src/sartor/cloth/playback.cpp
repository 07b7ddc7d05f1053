#include "sartor/cloth/playback.hpp"

#include "sartor/body/joint_tree.hpp"
#include "sartor/core/error.hpp"

namespace sartor {
namespace {

// m in one step, of any skin about the pelvis and of the pelvis itself: 6 and 18 m/s.
constexpr float longest_swing = 0.05F, longest_stride = 0.15F;
constexpr float walking_stride = 0.01F;  // m in one step, at which a cut is crossed.
constexpr float most_slowing = 500;

// The lowest joint that carries most of the skin. -1 if there is no rig.
int find_pelvis(const Skeleton& skeleton, const Skin& skin) {
  if (skeleton.empty()) return -1;
  const std::vector<float> areas = vertex_areas(skin.surface);
  std::vector<float> carried(skeleton.size());
  for (int vertex = 0; vertex < areas.size(); ++vertex) carried[skin.influences[vertex].joints[0]] += areas[vertex];
  const float total = area(skin.surface);
  for (int joint = std::ssize(skeleton) - 1; joint >= 0; --joint) {
    if (carried[joint] > 0.85F * total) return joint;
    if (skeleton[joint].parent >= 0) carried[skeleton[joint].parent] += carried[joint];
  }
  return -1;
}

// The rest pose, standing where `first` stands and facing as it does.
Pose rest_in_place(const Skeleton& skeleton, const Pose& first, int pelvis) {
  Pose pose = rest_pose(skeleton);
  for (int joint = pelvis; joint >= 0; joint = skeleton[joint].parent) pose[joint] = first[joint];
  return pose;
}

Affine carriage(const Skeleton& skeleton, const Pose& pose, int pelvis) {
  return pelvis < 0 ? Affine{} : skinning_matrices(skeleton, pose)[pelvis];
}

// How fast the body is travelling over the floor. A cut is no travel.
Vec3 velocity_at(const Skeleton& skeleton, const Clip& clip, float time, int pelvis) {
  if (pelvis < 0) return {};
  constexpr float span = 0.05F;
  const auto place = [&](float at) { return joint_positions(skeleton, sample_pose(clip, skeleton, at))[pelvis]; };
  const Vec3 velocity = (place(time + span) - place(time)) * Vec3{1, 0, 1} / span;
  return length(velocity) * SimulatorOptions{}.step > longest_stride ? Vec3{} : velocity;
}

SimulatorOptions simulator_options(const PlaybackOptions& options, int steps_a_frame, const Skin& skin) {
  const float step = 1 / (options.fps * steps_a_frame);
  // A body that is modelled about its hips, say, stands on a floor of its own.
  const float soles = bounds(skin.surface.positions).low.y;
  return {.step = step,
          .substeps = 2 * static_cast<int>(std::ceil(options.substep_rate * step / 2 - 1e-3F)),
          .floor_height = soles < -0.1F ? soles : 0};
}

}  // namespace

Playback::Playback(const Cloth& cloth, const Body& body, const Skin& skin, const Clip& clip,
                   const PlaybackOptions& options)
    : body_(body),
      skin_(skin),
      clip_(clip),
      options_(options),
      steps_a_frame_(static_cast<int>(std::ceil(1 / (options.fps * SimulatorOptions{}.step) - 1e-3F))),
      frame_(-std::max(1, static_cast<int>(std::lround(options.lead_in * options.fps)))),
      lead_in_(-frame_ / options.fps),
      pelvis_(find_pelvis(body.skeleton, skin)),
      pelvis_at_rest_(pelvis_ < 0 ? Vec3{} : joint_positions(body.skeleton, rest_pose(body.skeleton))[pelvis_]),
      first_pose_(sample_pose(clip, body.skeleton, options.start)),
      opening_pose_(rest_in_place(body.skeleton, first_pose_, pelvis_)),
      opening_velocity_(velocity_at(body.skeleton, clip, options.start, pelvis_)),
      simulator_(cloth, skin, simulator_options(options, steps_a_frame_, skin),
                 glide_at(-lead_in_) * carriage(body.skeleton, opening_pose_, pelvis_)) {}

// Times count from the first frame. The lead-in ends with a pause, for the cloth to settle.
Pose Playback::pose_at(float time) const {
  if (time >= 0) return sample_pose(clip_, body_.skeleton, options_.start + time);
  return blend(opening_pose_, first_pose_, smoothstep(-0.9F * lead_in_, -0.4F * lead_in_, time));
}

// Through the lead-in the body gathers speed evenly, so that a clip which opens at a run does not jerk the cloth.
Affine Playback::glide_at(float time) const {
  return {{}, opening_velocity_ * (time < 0 ? time + time * time / (2 * lead_in_) : 0)};
}

void Playback::reshape_skin(float time) {
  std::vector<std::vector<Vec3>> parts(body_.parts.size());
  bool animated = false;
  for (const Channel& channel : clip_.channels) {
    if (channel.property != Property::key_weights) continue;
    std::vector<float> weights = sample(channel, options_.start + std::max(time, 0.0F));
    for (float& weight : weights) weight *= smoothstep(-lead_in_, -0.4F * lead_in_, time);
    parts[channel.target] = morphed_positions(body_.parts[channel.target], weights);
    animated = true;
  }
  if (!animated) return;
  for (int part = 0; part < parts.size(); ++part) {
    if (parts[part].empty()) parts[part] = body_.parts[part].mesh.positions;
  }
  simulator_.reshape_skin(skin_positions(skin_, parts));
}

// A pop or a cut in the clip would take limbs out of their sleeves, so the cloth lives through it in slow motion.
int Playback::steps_between(const Pose& from, const Pose& to) const {
  if (pelvis_ < 0) return 1;
  const std::vector<Affine> before = skinning_matrices(body_.skeleton, from),
                            after = skinning_matrices(body_.skeleton, to);
  const Vec3 stride = after[pelvis_] * pelvis_at_rest_ - before[pelvis_] * pelvis_at_rest_;
  float steps = length(stride) > longest_stride ? length(stride) / walking_stride : 1;
  const std::vector<Vec3>& rest = skin_.surface.positions;
  for (std::size_t vertex = 0; vertex < rest.size(); vertex += rest.size() / 200 + 1) {
    const int joint = skin_.influences[vertex].joints[0];
    steps =
        std::max(steps, distance(after[joint] * rest[vertex], before[joint] * rest[vertex] + stride) / longest_swing);
  }
  return steps > 1 ? static_cast<int>(std::ceil(std::min(steps, most_slowing))) : 1;
}

void Playback::step(const Pose& pose, float time) {
  std::vector<Affine> matrices = skinning_matrices(body_.skeleton, pose);
  if (matrices.empty()) matrices.emplace_back();
  for (Affine& matrix : matrices) matrix.translation += glide_at(time).translation;
  reshape_skin(time);
  simulator_.step(matrices);
}

std::vector<Vec3> Playback::advance() {
  const auto time_at = [&](float steps) { return (frame_ + steps / steps_a_frame_) / options_.fps; };
  Pose from = pose_at(time_at(0));
  for (int done = 0; done < steps_a_frame_; ++done) {
    Pose to = pose_at(time_at(done + 1));
    const int parts = steps_between(from, to);
    for (int part = 1; part <= parts; ++part) {
      const float share = static_cast<float>(part) / parts;
      step(blend(from, to, share), time_at(done + share));
    }
    from = std::move(to);
  }
  ++frame_;
  std::vector<Vec3> positions = simulator_.positions();
  if (!std::ranges::all_of(positions, is_finite))
    throw Error("the cloth could not follow the motion at frame {}", frame_);
  return positions;
}

}  // namespace sartor
