#include "sartor/jobs/frames.hpp"

#include <fmt/ranges.h>

#include "sartor/core/error.hpp"

namespace sartor {
namespace {

constexpr float most_fps = 1000;
constexpr int most_frames = 1'000'000;

}  // namespace

const Clip* choose_clip(const Scene& scene, const std::optional<std::string>& name, const Progress& progress) {
  const std::vector<Clip>& clips = scene.body.clips;
  if (!name) {
    if (clips.size() > 1) {
      progress.note(fmt::format("{}: playing \"{}\", the first of {} clips (--clip names another)", scene.origin,
                                clips[0].name, clips.size()));
    }
    return clips.empty() ? nullptr : clips.data();
  }
  std::vector<std::string_view> names;
  for (const Clip& clip : clips) {
    if (clip.name == *name) return &clip;
    names.emplace_back(clip.name);
  }
  if (names.empty()) throw Error("{}: has no clip \"{}\", nor any other", scene.origin, *name);
  throw Error("{}: has no clip \"{}\"; its clips are {}", scene.origin, *name, fmt::join(names, ", "));
}

Frames frames_of(const Trim& trim, float duration, std::string_view origin) {
  if (!(trim.fps >= 1 && trim.fps <= most_fps)) {
    throw Error("{}: cannot play at {} frames a second; choose from 1 to {}", origin, trim.fps, most_fps);
  }
  if (!(trim.start >= 0 && trim.start <= duration)) {
    throw Error("{}: cannot start at {} s, as the motion runs from 0 to {:.2f} s", origin, trim.start, duration);
  }
  if (trim.seconds && !(*trim.seconds > 0)) throw Error("{}: cannot play for {} s", origin, *trim.seconds);

  // Keyframe times are rounded, so one that falls just short of a frame still counts.
  float count = std::floor((duration - trim.start) * trim.fps + 0.01F) + 1;
  if (trim.seconds) count = std::min(count, std::max(std::round(*trim.seconds * trim.fps), 1.0F));
  if (count > most_frames) throw Error("{}: {:.0f} frames are too many; the most is {}", origin, count, most_frames);
  return {static_cast<int>(count), trim.start, trim.fps};
}

}  // namespace sartor
