#include "commands.hpp"

namespace sartor {

void add_animate(CLI::App& program, Console& console) {
  CLI::App& command = add_command(program, console, "animate", "Dress a body, move it, and simulate the cloth");
  const auto job = std::make_shared<AnimateJob>();
  add_dressing_options(command, job->dressing);
  add_output_option(command, job->outputs, ".glb, .png, .mp4 or .gif");
  command
      .add_option_function<float>(
          "--tolerance", [job](float mm) { job->tolerance = mm / 1000; },
          "Millimetres RMS between a .glb and the simulation (default: 1)")
      ->check(CLI::PositiveNumber);
  add_choice<Solver>(command, "--solver", job->solver, {"cloth", "wobble", "skin"}, "What moves the garments")
      ->group("Garments");
  command.add_option("--cloth-vertices", job->cloth.vertices, "How finely to simulate")
      ->capture_default_str()
      ->check(CLI::Range(fewest_cloth_vertices, most_cloth_vertices))
      ->group("Garments");
  command.add_flag("--keep-mesh", job->cloth.keep_mesh, "Do not subdivide the garments to show folds")
      ->group("Garments");
  command.add_option("--substeps", job->substeps, "In each frame; more gives smoother folds (default: 16 at 30 fps)")
      ->check(CLI::Range(8, 4096))
      ->group("Garments");
  command.add_option("--motion", job->motion.motion, "A BVH, glTF or FBX file to retarget, or walk or twirl")
      ->type_name("FILE")
      ->group("Motion");
  add_clip_options(command, job->motion.clip, job->motion.trim);
  add_film_options(command, job->film);
  command.callback([job, &console] { console.print(animate(*job, console.progress()), job->outputs); });
}

}  // namespace sartor
