#include "sartor/jobs/fit.hpp"

#include "sartor/body/key_sharing.hpp"
#include "sartor/builtin/builtin.hpp"
#include "sartor/core/error.hpp"
#include "sartor/io/bone_map.hpp"
#include "sartor/io/file.hpp"
#include "sartor/io/scene_file.hpp"
#include "sartor/jobs/load.hpp"
#include "sartor/jobs/outputs.hpp"

namespace sartor {
namespace {

namespace fs = std::filesystem;

std::string stem_of(const std::string& name) { return fs::path(name).stem().string(); }

// For each output: the dressed body's file, or else the bare body's and then each garment's.
std::vector<fs::path> list_files(const FitJob& job) {
  std::vector<fs::path> files;
  for (const fs::path& output : job.outputs) {
    const bool is_model = extension_of(output) == ".glb";
    if (!is_model && !job.dressing.options.separate)
      throw Error("{}: cannot be written; a dressed body is a .glb", output.string());
    files.push_back(is_model ? output : output / (stem_of(job.dressing.body) + ".glb"));
    for (const std::string& garment : job.dressing.garments) {
      const std::string name = (is_model ? output.stem().string() + "_" : "") + stem_of(garment) + ".glb";
      if (job.dressing.options.separate) files.push_back((is_model ? output.parent_path() : output) / name);
    }
  }
  return files;
}

// On the whole skeleton, and with only its own materials.
Scene alone(const Scene& dressed, const Part& garment) {
  Scene scene{dressed.origin, {dressed.body.skeleton, {garment}}};
  for (Joint& joint : scene.body.skeleton) joint.source = -1;
  std::map<int, int> places;
  for (int& material : scene.body.parts[0].mesh.materials) {
    const auto [entry, is_new] = places.try_emplace(material, std::ssize(scene.materials));
    if (is_new) scene.materials.push_back(dressed.materials[material]);
    material = entry->second;
  }
  return scene;
}

std::vector<std::string> encode_separately(Scene dressed, std::size_t garments) {
  std::vector<Part>& parts = dressed.body.parts;
  std::vector<std::string> files(1);
  for (const Part& garment : std::span(parts).last(garments)) files.push_back(encode_glb(alone(dressed, garment)));

  const std::size_t own = parts.size() - garments;
  int materials = std::ssize(dressed.materials);
  for (const Part& garment : std::span(parts).last(garments))
    materials = std::min(materials, std::ranges::min(garment.mesh.materials));
  dressed.materials.resize(materials);
  for (int part = own; part < parts.size(); ++part) remove_keys(dressed.body, part);
  parts.resize(own);
  files[0] = encode_glb(dressed);
  return files;
}

}  // namespace

std::vector<std::string> Dressing::inputs() const {
  std::vector<std::string> names = garments;
  names.push_back(body);
  for (const std::optional<std::string>& name : {made_for, bone_map}) {
    if (name) names.push_back(*name);
  }
  return names;
}

Scene fit(Dressing& dressing, const Progress& progress) {
  FitOptions& options = dressing.options;
  if (dressing.bone_map) options.bones = load_bone_map(*dressing.bone_map);
  Scene body = load_body(dressing.body, progress);
  if (dressing.made_for) options.made_for = load_body(*dressing.made_for, progress);

  std::optional<Scene> shaped;
  std::vector<Garment> garments;
  for (const std::string& name : dressing.garments) {
    if (is_builtin(name) && !shaped) {
      shaped = {body.origin, blame(body.origin, [&] { return apply_shape(body.body, options.shape); })};
      std::erase_if(shaped->body.parts, [](const Part& part) { return part.binding.has_value(); });
    }
    garments.push_back(load_garment(name, progress, shaped ? &*shaped : nullptr));
  }
  return fit(std::move(body), std::move(garments), options, progress);
}

FitReport run_fit(FitJob job, const Progress& progress) {
  FitReport report{.written = list_files(job)};
  check_outputs(report.written, job.dressing.inputs());
  std::vector<OutputFile> files(report.written.begin(), report.written.end());
  Scene dressed = fit(job.dressing, progress);

  for (const Part& part : dressed.body.parts) report.hidden_faces += std::ssize(part.hidden.triangles);
  for (const Part& part : std::span(dressed.body.parts).last(job.dressing.garments.size())) {
    FitReport::Fitted& fitted =
        report.garments.emplace_back(FitReport::Fitted{part.name, static_cast<int>(part.mesh.positions.size())});
    for (const ShapeKey& key : part.keys) fitted.keys.push_back(key.name);
  }
  const std::vector<std::string> contents = job.dressing.options.separate
                                                ? encode_separately(std::move(dressed), job.dressing.garments.size())
                                                : std::vector{encode_glb(dressed)};
  for (std::size_t index = 0; index < files.size(); ++index) files[index].write(contents[index % contents.size()]);
  for (OutputFile& file : files) file.commit();
  return report;
}

}  // namespace sartor
