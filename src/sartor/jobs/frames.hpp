// Which clip to play, and which frames of it.
#pragma once

#include <optional>
#include <string_view>

#include "sartor/scene/scene.hpp"

namespace sartor {

// Throws an Error that lists the scene's clips if none has this name.
const Clip& find_clip(const Scene& scene, std::string_view name);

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
