#include "commands.hpp"

namespace sartor {

void add_fit(CLI::App& program, Console& console) {
  CLI::App& command = add_command(program, console, "fit", "Fit garments to a body's shape keys and skeleton");
  const auto job = std::make_shared<FitJob>();
  add_dressing_options(command, job->dressing);
  add_output_option(command, job->outputs, ".glb, or with --separate a folder");
  command.get_option("--output")->required();
  command.add_flag("--hide", job->dressing.options.hide, "Remove the faces that clothes keep out of sight");
  command.add_flag("--separate", job->dressing.options.separate, "Write each garment alone, for a game to put on");
  command.callback([job, &console] { console.print(run_fit(*job, console.progress())); });
}

}  // namespace sartor
