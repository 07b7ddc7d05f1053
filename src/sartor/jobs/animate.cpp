#include "sartor/jobs/animate.hpp"

#include "sartor/cloth/playback.hpp"
#include "sartor/core/error.hpp"
#include "sartor/io/bone_map.hpp"
#include "sartor/io/scene_file.hpp"
#include "sartor/jobs/load.hpp"
#include "sartor/jobs/outputs.hpp"

namespace sartor {
namespace {

// The solver's threads meet hundreds of times a frame, so it runs best with warm caches and the video encoder idle.
constexpr int frames_a_batch = 32;

using Track = std::vector<std::vector<Vec3>>;  // For each frame, the vertices of one garment.

std::vector<std::string> inputs_of(const AnimateJob& job) {
  std::vector<std::string> inputs = job.garments;
  inputs.push_back(job.body);
  if (job.motion.motion) inputs.push_back(*job.motion.motion);
  return inputs;
}

// Simulates the outfit, and calls show(frame, the vertices of every part) for each frame after the lead-in.
void play(const Outfit& outfit, const Motion& motion, std::optional<int> substeps, AnimateReport& report,
          const Progress& progress, const std::function<void(int, std::vector<std::vector<Vec3>>)>& show) {
  const Body& body = outfit.scene.body;
  const Frames& frames = motion.frames;
  std::optional<Playback> playback;
  if (!outfit.garments.empty()) {
    PlaybackOptions options{frames.start, frames.fps};
    if (substeps) options.substep_rate = *substeps * frames.fps;
    playback.emplace(outfit.cloth, body, outfit.skin, motion.clip, options);
  }
  StretchGauge gauge(outfit.cloth.rest);

  const int first = playback ? playback->frame() + 1 : 0;
  for (int frame = first; frame < 0; ++frame) {
    progress.advance("animating", frame - first, frames.count - first);
    playback->advance();
  }
  for (int begin = 0; begin < frames.count; begin += frames_a_batch) {
    std::vector<std::vector<Vec3>> batch(std::min(frames_a_batch, frames.count - begin));
    for (int k = 0; playback && k < batch.size(); ++k) {
      progress.advance("animating", begin - first, frames.count - first);
      const Stopwatch watch;
      batch[k] = playback->advance();
      report.cloth_seconds += watch.seconds() / frames.count;
      gauge.add(batch[k]);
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

  if (job.bone_map) job.dress.bones = load_bone_map(*job.bone_map);
  Scene body = load_body(job.body, progress);
  std::optional<Scene> source;
  if (job.motion.motion) source = load(*job.motion.motion, progress);
  if (job.bone_map) {
    const Skeleton& other = (source ? *source : body).body.skeleton;
    blame(*job.bone_map, [&] { check_bone_names(job.dress.bones, {&body.body.skeleton, &other}); });
  }
  Outfit outfit = dress(std::move(body), job.garments, job.dress, progress);
  const Motion motion = source ? borrow_motion(undressed(outfit), *source, job.motion, job.dress.bones, progress)
                               : own_motion(outfit.scene, job.motion, progress);

  AnimateReport report{motion.frames.count, static_cast<int>(outfit.cloth.rest.positions.size())};
  for (const Worn& worn : outfit.garments) report.garment_vertices += std::ssize(worn.anchors);
  std::optional<Film> film;
  if (!pictures.empty()) film.emplace(outfit.scene, motion.clip, motion.frames, job.film, pictures);
  std::vector<Track> tracks(models.empty() ? 0 : outfit.garments.size());
  play(outfit, motion, job.substeps, report, progress, [&](int frame, std::vector<std::vector<Vec3>> parts) {
    if (film && film->wants(frame)) film->add(frame, parts);
    for (int index = 0; index < tracks.size(); ++index)
      tracks[index].push_back(std::move(parts[outfit.garments[index].part]));
  });

  if (!models.empty()) {
    const std::string glb = encode_glb(bake(outfit, motion, std::move(tracks), job.tolerance, report, progress));
    for (OutputFile& model : models) model.write(glb);
  }
  if (film) film->finish();
  for (OutputFile& model : models) model.commit();
  return report;
}

}  // namespace sartor
