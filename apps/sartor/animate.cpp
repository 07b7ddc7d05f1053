#include "commands.hpp"

namespace sartor {
namespace {

// "heavy=1,tall=0.5". A key named alone is at 1.
Shape parse_shape(const std::vector<std::string>& settings) {
  Shape shape;
  for (const std::string& setting : settings) {
    const std::size_t equals = setting.rfind('=');
    float weight = 1;
    if (equals != std::string::npos) {
      const std::string text = CLI::detail::trim_copy(setting.substr(equals + 1));
      if (text.empty() || !CLI::detail::lexical_cast(text, weight) || !std::isfinite(weight)) {
        throw CLI::ValidationError("--shape", "'" + setting + "' is not KEY=NUMBER");
      }
    }
    shape.emplace_back(CLI::detail::trim_copy(setting.substr(0, equals)), weight);
  }
  return shape;
}

void add_dress_options(CLI::App& command, DressOptions& dress) {
  using Words = std::vector<std::string>;
  command
      .add_option_function<Words>(
          "--shape", [&](const Words& words) { dress.shape = parse_shape(words); },
          "The body's shape keys, as in heavy=1,tall=0.5")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->type_name("KEY=WEIGHT,...")
      ->group("Body");
  command.add_option("--skin", dress.skin, "The meshes that clothes rest on (default: worked out)")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->type_name("MESH,...")
      ->group("Body");

  Words unit_names;
  for (const Unit unit : units) unit_names.emplace_back(unit.name);
  const auto set_unit = [&](const std::string& name) {
    dress.placement.unit = *std::ranges::find(units, name, &Unit::name);
  };
  const auto set_up = [&](const std::string& axis) { dress.placement.up = axis == "z" ? UpAxis::z : UpAxis::y; };
  command.add_option_function<std::string>("--units", set_unit, "Of the garments' files (default: worked out)")
      ->transform(CLI::IsMember(unit_names, CLI::ignore_case))
      ->group("Garments");
  command.add_option_function<std::string>("--up", set_up, "Their up axis (default: worked out)")
      ->transform(CLI::IsMember({"y", "z"}, CLI::ignore_case))
      ->group("Garments");
  command.add_option("--cloth-vertices", dress.cloth_vertices, "How finely to simulate")
      ->capture_default_str()
      ->check(CLI::Range(fewest_cloth_vertices, most_cloth_vertices))
      ->group("Garments");
  command.add_flag("--keep-mesh", dress.keep_mesh, "Do not subdivide the garments to show folds")->group("Garments");
}

}  // namespace

void add_animate(CLI::App& program, Console& console) {
  CLI::App& command = add_command(program, console, "animate", "Dress a body, move it, and simulate the cloth");
  const auto job = std::make_shared<AnimateJob>();
  command.add_option("body", job->body, "A model file, or mannequin")->required();
  command.add_option("garments", job->garments, "Model files, or dress or skirt; from the innermost out");
  add_output_option(command, job->outputs, ".glb, .png, .mp4 or .gif");
  command
      .add_option_function<float>(
          "--tolerance", [job](float mm) { job->tolerance = mm / 1000; },
          "Millimetres RMS between a .glb and the simulation (default: 1)")
      ->check(CLI::PositiveNumber);
  add_dress_options(command, job->dress);
  command.add_option("--substeps", job->substeps, "In each frame; more gives smoother folds (default: 16 at 30 fps)")
      ->check(CLI::Range(8, 4096))
      ->group("Garments");
  command.add_option("--motion", job->motion.motion, "A BVH, glTF or FBX file to retarget, or walk or twirl")
      ->type_name("FILE")
      ->group("Motion");
  command.add_option("--bone-map", job->bone_map, "Names the bones of rigs that are not recognised")
      ->type_name("FILE")
      ->group("Motion");
  add_clip_options(command, job->motion.clip, job->motion.trim);
  add_film_options(command, job->film);
  command.callback([job, &console] { console.print(animate(*job, console.progress()), job->outputs); });
}

}  // namespace sartor
