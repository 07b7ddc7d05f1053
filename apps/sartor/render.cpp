#include "sartor/jobs/render.hpp"

#include "commands.hpp"

namespace sartor {

void add_render(CLI::App& program, Console& console) {
  CLI::App& command = add_command(program, console, "render", "Draw a model, or film one of its clips");
  const auto job = std::make_shared<RenderJob>();
  const auto model = std::make_shared<std::string>();
  command.add_option("file", *model, "A model file or a built-in name")->required();
  add_output_option(command, job->outputs, ".png, .mp4 or .gif");
  command.get_option("--output")->required();
  add_clip_options(command, job->clip, job->trim);
  add_film_options(command, job->film);
  command.callback([model, job, &console] { console.print(render(*model, *job, console.progress()), job->outputs); });
}

}  // namespace sartor
