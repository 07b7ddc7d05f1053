#include "sartor/jobs/render.hpp"

#include "sartor/jobs/load.hpp"
#include "sartor/jobs/outputs.hpp"

namespace sartor {
namespace {

constexpr float turntable_seconds = 6;

}  // namespace

Frames render(const std::string& model, const RenderJob& job, const Progress& progress) {
  check_outputs(job.outputs, {&model, 1});
  return render(load(model, progress), job, progress);
}

Frames render(const Scene& scene, const RenderJob& job, const Progress& progress) {
  const Clip at_rest;
  const Clip* chosen = choose_clip(scene, job.clip, progress);
  const Clip& clip = chosen != nullptr ? *chosen : at_rest;
  FilmOptions options = job.film;
  Trim trim = job.trim;
  float seconds = duration(clip);
  if (seconds == 0 && (options.sheet > 0 || std::ranges::any_of(job.outputs, is_video))) {
    options.turntable = true;
    options.still = options.still.value_or(0);
    trim.seconds = trim.seconds.value_or(turntable_seconds);
    seconds = std::max(*trim.seconds, 0.0F);
  }

  const Frames frames = frames_of(trim, seconds, scene.origin);
  Film film(scene, clip, frames, options, job.outputs);
  for (int frame = 0; frame < frames.count; ++frame) {
    if (film.wants(frame)) film.add(frame, posed_positions(scene.body, clip, frames.time_of(frame)));
    progress.advance("rendering", frame + 1, frames.count);
  }
  film.finish();
  return frames;
}

}  // namespace sartor
