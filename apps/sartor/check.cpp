#include "commands.hpp"

namespace sartor {

void add_check(CLI::App& program, Console& console) {
  CLI::App& command =
      add_command(program, console, "check", "Search a dressed model for poke-through, crossings and distortion");
  const auto job = std::make_shared<CheckJob>();
  command.add_option("file", job->model, "A body with its garments")->required();
  add_output_option(command, job->outputs, "A .png of the worst cases, with faults in red");
  command.add_option("--skin", job->skin, "The body's meshes; the rest are garments (default: worked out)")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->type_name("MESH,...");
  const auto set_shapes = [job](const std::vector<std::string>& cases) {
    for (const std::string& text : cases) job->shapes.push_back(parse_shape(CLI::detail::split(text, ',')));
  };
  command
      .add_option_function<std::vector<std::string>>("--shape", set_shapes,
                                                     "A case to check instead of searching; may be repeated")
      ->allow_extra_args(false)
      ->type_name("KEY=WEIGHT,...");
  command.add_flag("!--no-poses", job->poses, "Check only shapes");
  const auto add_limit = [&](const std::string& flag, float& limit, const std::string& purpose) {
    command.add_option(flag, limit, purpose)->capture_default_str()->check(CLI::NonNegativeNumber)->group("Limits");
  };
  add_limit("--max-poke", job->limits.poke_percent, "Percent of the cloth under skin that shows, in any shape");
  add_limit("--max-pose-poke", job->limits.pose_poke_percent, "The same in any pose");
  add_limit("--max-crossing", job->limits.crossing_cm,
            "Centimetres along which one garment passes through another, in any shape");
  add_limit("--max-skew", job->limits.skew, "Larger over smaller stretch, at the 95th percentile, under any one key");
  command.callback([job, &console] { console.print(check(*job, console.progress()), job->outputs); });
}

}  // namespace sartor
