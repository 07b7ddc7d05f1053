// The job behind `sartor render`: pictures and videos of a model as it is.
#pragma once

#include "sartor/core/progress.hpp"
#include "sartor/jobs/film.hpp"

namespace sartor {

struct RenderJob {
  std::vector<std::filesystem::path> outputs;  // .png, .mp4 and .gif.
  // If not given, the first. A model with no clips stands still, and its videos and sheets go once round it.
  std::optional<std::string> clip;
  Trim trim;
  FilmOptions film;
};

// Returns the frames that were played.
Frames render(const Scene& scene, const RenderJob& job, const Progress& progress = {});
// The same for a file or a built-in name.
Frames render(const std::string& model, const RenderJob& job, const Progress& progress = {});

}  // namespace sartor
