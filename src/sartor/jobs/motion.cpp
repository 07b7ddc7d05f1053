#include "sartor/jobs/motion.hpp"

#include "sartor/body/retarget.hpp"
#include "sartor/core/error.hpp"

namespace sartor {

Motion borrow_motion(const Scene& body, const Scene& source, const MotionChoice& choice, const BoneNames& bones,
                     const Progress& progress) {
  const Clip* clip = choose_clip(source, choice.clip, progress);
  if (clip == nullptr) throw Error("{}: has no motion in it", source.origin);
  frames_of(choice.trim, duration(*clip), source.origin);
  for (const Scene* rig : {&body, &source}) blame(rig->origin, [&] { return map_bones(rig->body, bones); });

  const RetargetOptions options{bones, choice.trim.start, choice.trim.seconds.value_or(infinity)};
  Motion motion{blame(source.origin, [&] { return retarget(source.body, *clip, body.body, options, progress); })};
  motion.frames = frames_of({0, choice.trim.seconds, choice.trim.fps}, duration(motion.clip), source.origin);
  return motion;
}

Motion own_motion(const Scene& body, const MotionChoice& choice, const Progress& progress) {
  constexpr float standing_seconds = 2;
  if (const Clip* own = choose_clip(body, choice.clip, progress)) {
    return {*own, frames_of(choice.trim, duration(*own), body.origin)};
  }
  progress.note(fmt::format("{}: has no clip, so it stands still (--motion gives it one)", body.origin));
  const float seconds = choice.trim.seconds.value_or(standing_seconds);
  return {{"standing"}, frames_of({0, seconds, choice.trim.fps}, std::max(seconds, 0.0F), body.origin)};
}

Clip resample(const Motion& motion, const Skeleton& skeleton) {
  const Frames& frames = motion.frames;
  std::vector<Pose> poses(frames.count);
  for (int frame = 0; frame < frames.count; ++frame)
    poses[frame] = sample_pose(motion.clip, skeleton, frames.time_of(frame));
  Clip clip = make_clip(motion.clip.name, skeleton, poses, frames.fps);

  for (const Channel& keys : motion.clip.channels) {
    if (keys.property != Property::key_weights) continue;
    Channel& channel = clip.channels.emplace_back(Channel{keys.property, keys.target});
    for (int frame = 0; frame < frames.count; ++frame) {
      channel.times.push_back(frame / frames.fps);
      std::ranges::copy(sample(keys, frames.time_of(frame)), std::back_inserter(channel.values));
    }
  }
  return clip;
}

}  // namespace sartor
