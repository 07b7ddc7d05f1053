#include "sartor/jobs/animate.hpp"

#include "sartor/cloth/playback.hpp"
#include "sartor/core/error.hpp"
#include "sartor/io/scene_file.hpp"
#include "sartor/jobs/load.hpp"
#include "sartor/jobs/outputs.hpp"
#include "sartor/wardrobe/wobble.hpp"

namespace sartor {
namespace {

// The solver's threads meet hundreds of times a frame, so it runs best with warm caches and the video encoder idle.
constexpr int frames_a_batch = 32;

using Track = std::vector<std::vector<Vec3>>;  // For each frame, the vertices of one garment.

std::vector<std::string> inputs_of(const AnimateJob& job) {
  std::vector<std::string> inputs = job.dressing.inputs();
  if (job.motion.motion) inputs.push_back(*job.motion.motion);
  return inputs;
}

// Takes a frame's number and the vertices of every part.
using Show = std::function<void(int, std::vector<std::vector<Vec3>>)>;

// With no cloth to simulate.
void play_skinned(const Outfit& outfit, const Motion& motion, bool wobbles, AnimateReport& report,
                  const Progress& progress, const Show& show) {
  const Body& body = outfit.scene.body;
  const Frames& frames = motion.frames;
  std::vector<Wobble> springs;
  for (const Worn& worn : outfit.garments) {
    if (wobbles) springs.emplace_back(body.parts[worn.part]);
  }
  for (int frame = 0; frame < frames.count; ++frame) {
    progress.advance("animating", frame, frames.count);
    std::vector<std::vector<Vec3>> parts = posed_positions(body, motion.clip, frames.time_of(frame));
    const std::vector<Affine> matrices =
        skinning_matrices(body.skeleton, sample_pose(motion.clip, body.skeleton, frames.time_of(frame)));
    const Stopwatch watch;
    for (int index = 0; index < springs.size(); ++index) {
      const int part = outfit.garments[index].part;
      parts[part] = springs[index].step(body.parts[part].mesh.positions, matrices, 1 / frames.fps);
    }
    report.cloth_seconds += watch.seconds() / frames.count;
    show(frame, std::move(parts));
  }
}

// Shows each frame after the lead-in.
void simulate(const Outfit& outfit, const Motion& motion, std::optional<int> substeps, AnimateReport& report,
              const Progress& progress, const Show& show) {
  const Body& body = outfit.scene.body;
  const Frames& frames = motion.frames;
  PlaybackOptions options{frames.start, frames.fps};
  if (substeps) options.substep_rate = *substeps * frames.fps;
  Playback playback(outfit.cloth, body, outfit.skin, motion.clip, options);
  StretchGauge gauge(outfit.cloth.rest);

  const int first = playback.frame() + 1;
  for (int frame = first; frame < 0; ++frame) {
    progress.advance("animating", frame - first, frames.count - first);
    playback.advance();
  }
  for (int begin = 0; begin < frames.count; begin += frames_a_batch) {
    std::vector<std::vector<Vec3>> batch(std::min(frames_a_batch, frames.count - begin));
    for (std::vector<Vec3>& cloth : batch) {
      progress.advance("animating", begin - first, frames.count - first);
      const Stopwatch watch;
      cloth = playback.advance();
      report.cloth_seconds += watch.seconds() / frames.count;
      gauge.add(cloth);
    }
    for (int frame = begin; const std::vector<Vec3>& cloth : batch) {
      progress.advance("animating", frame - first, frames.count - first);
      std::vector<std::vector<Vec3>> parts = posed_positions(body, motion.clip, frames.time_of(frame));
      for (const Worn& worn : outfit.garments)
        parts[worn.part] = follow(worn.anchors, cloth, outfit.cloth.rest.triangles);
      show(frame++, std::move(parts));
    }
  }
  report.stretch = gauge.result();
}

// Gives the scene the motion as its one clip, in which shape keys add to each garment what skinning misses.
Scene bake(Outfit outfit, const Motion& motion, std::vector<Track> tracks, float tolerance, AnimateReport& report,
           const Progress& progress) {
  Body& body = outfit.scene.body;
  Clip clip = resample(motion, body.skeleton);
  std::vector<std::vector<Affine>> matrices;
  for (int frame = 0; frame < motion.frames.count; ++frame) {
    matrices.push_back(skinning_matrices(body.skeleton, sample_pose(clip, body.skeleton, frame / motion.frames.fps)));
  }

  int body_keys = 0;
  for (const Part& part : body.parts) body_keys += std::ssize(part.keys);
  // Engines limit each mesh, so a body with very many keys of its own does not starve the cloth.
  const int allowed = std::max(MorphOptions{}.max_keys - body_keys, MorphOptions{}.max_keys / 2);
  for (int index = 0; index < tracks.size(); ++index) {
    progress.advance("baking", index, std::ssize(tracks));
    const int part = outfit.garments[index].part;
    const int share = (allowed - report.morph_targets) / (std::ssize(tracks) - index);
    BakedMorphs morphs = bake_morphs(body.parts[part], std::exchange(tracks[index], {}), matrices, {tolerance, share});
    if (morphs.rms_error > tolerance) {
      progress.note(fmt::format("{}: {} morph targets hold this motion to {:.2g} mm; a shorter clip would be closer",
                                body.parts[part].name, morphs.keys.size(), 1000 * morphs.rms_error));
    }
    report.morph_targets += std::ssize(morphs.keys);
    report.morph_error = std::max(report.morph_error, morphs.rms_error);
    if (!morphs.keys.empty()) clip.channels.push_back(weights_channel(morphs, part, motion.frames.fps));
    body.parts[part].keys = std::move(morphs.keys);
  }
  body.clips = {std::move(clip)};
  return std::move(outfit.scene);
}

}  // namespace

AnimateReport animate(AnimateJob job, const Progress& progress) {
  if (!(job.tolerance > 0)) throw Error("the tolerance must be above zero");
  if (job.substeps && *job.substeps < 1) throw Error("there must be at least one substep");
  check_outputs(job.outputs, inputs_of(job));
  std::vector<OutputFile> models;
  std::vector<std::filesystem::path> pictures;
  for (const std::filesystem::path& path : job.outputs) {
    if (is_film(path)) {
      pictures.push_back(path);
    } else if (extension_of(path) == ".glb") {
      models.emplace_back(path);
    } else {
      throw Error("{}: cannot be written; the formats are .glb, .png, .mp4 and .gif", path.string());
    }
  }

  std::optional<Scene> source;
  if (job.motion.motion) source = load(*job.motion.motion, progress);
  FitOptions& options = job.dressing.options;
  options.follows_keys = false;
  Outfit outfit = make_outfit(fit(job.dressing, progress), options);
  if (job.dressing.bone_map) {
    const Skeleton &own = outfit.scene.body.skeleton, &played = source ? source->body.skeleton : own;
    const Skeleton& made_for = options.made_for ? options.made_for->body.skeleton : own;
    blame(*job.dressing.bone_map, [&] { check_bone_names(options.bones, {&own, &played, &made_for}); });
  }
  const Motion motion = source ? borrow_motion(undressed(outfit), *source, job.motion, options.bones, progress)
                               : own_motion(outfit.scene, job.motion, progress);
  if (job.solver == Solver::cloth) add_cloth(outfit, job.cloth, progress);

  AnimateReport report{motion.frames.count, static_cast<int>(outfit.cloth.rest.positions.size())};
  for (const Worn& worn : outfit.garments)
    report.garment_vertices += std::ssize(outfit.scene.body.parts[worn.part].mesh.positions);
  std::optional<Film> film;
  if (!pictures.empty()) film.emplace(outfit.scene, motion.clip, motion.frames, job.film, pictures);
  std::vector<Track> tracks(models.empty() || job.solver == Solver::skin ? 0 : outfit.garments.size());
  const Show show = [&](int frame, std::vector<std::vector<Vec3>> parts) {
    if (film && film->wants(frame)) film->add(frame, parts);
    for (int index = 0; index < tracks.size(); ++index)
      tracks[index].push_back(std::move(parts[outfit.garments[index].part]));
  };
  if (report.cloth_vertices > 0) {
    simulate(outfit, motion, job.substeps, report, progress, show);
  } else {
    play_skinned(outfit, motion, job.solver == Solver::wobble, report, progress, show);
  }

  if (!models.empty()) {
    const std::string glb = encode_glb(bake(outfit, motion, std::move(tracks), job.tolerance, report, progress));
    for (OutputFile& model : models) model.write(glb);
  }
  if (film) film->finish();
  for (OutputFile& model : models) model.commit();
  return report;
}

}  // namespace sartor
