// Which clip to play, and which frames of it.
#pragma once

#include <optional>
#include <string_view>

#include "sartor/core/progress.hpp"
#include "sartor/scene/scene.hpp"

namespace sartor {

// The clip named, or else the first, or null if there is none. Throws, listing the clips, if none has that name.
const Clip* choose_clip(const Scene& scene, const std::optional<std::string>& name, const Progress& progress = {});

// The stretch of a clip that the user asks for.
struct Trim {
  float start = 0;               // s
  std::optional<float> seconds;  // To the clip's end, if not given or longer.
  float fps = 30;
};

struct Frames {
  int count = 1;
  float start = 0;  // s
  float fps = 30;

  float time_of(int frame) const { return start + static_cast<float>(frame) / fps; }
};

// At least one frame of a motion that lasts `duration` seconds: seconds × fps of them, or else up to and including its
// end. Throws an Error that names `origin` if the trim makes no sense or starts after the end.
Frames frames_of(const Trim& trim, float duration, std::string_view origin);

}  // namespace sartor
