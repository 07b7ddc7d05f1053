#include "commands.hpp"

namespace sartor {

CLI::App& add_command(CLI::App& program, Console& console, const std::string& name, const std::string& purpose) {
  CLI::App& command = *program.add_subcommand(name, purpose);
  command.add_flag("--json", console.json, "Print the result as one JSON object");
  command.add_option_function<int>("--threads", set_thread_count, "How many to use (default: one for each core)")
      ->check(CLI::Range(1, 1024));
  return command;
}

void add_output_option(CLI::App& command, std::vector<std::filesystem::path>& outputs, const std::string& formats) {
  const auto assign = [&outputs](const std::vector<std::string>& names) { outputs.assign(names.begin(), names.end()); };
  command.add_option_function<std::vector<std::string>>("-o,--output", assign, formats + "; may be repeated")
      ->type_name("FILE")
      ->allow_extra_args(false);
}

void add_clip_options(CLI::App& command, std::optional<std::string>& clip, Trim& trim) {
  command.add_option("--clip", clip, "Which clip to play (default: the first)")->type_name("NAME")->group("Motion");
  command.add_option("--start", trim.start, "Seconds into the clip to begin at")->group("Motion");
  command.add_option("--seconds", trim.seconds, "How long to play (default: to the end)")->group("Motion");
  command.add_option("--fps", trim.fps, "Frames a second")->capture_default_str()->group("Motion");
}

void add_film_options(CLI::App& command, FilmOptions& film) {
  const std::string group = "Pictures";
  command.add_option("--width", film.width, "In pixels")->capture_default_str()->group(group);
  command.add_option("--height", film.height, "In pixels")->capture_default_str()->group(group);
  CLI::Option* frame =
      command.add_option("--frame", film.still, "The frame that a .png shows (default: the widest pose)")->group(group);
  command.add_option("--sheet", film.sheet, "Make a .png a contact sheet of this many frames")
      ->excludes(frame)
      ->group(group);
  command.add_option("--azimuth", film.azimuth, "The camera's degrees from +Z to +X (default: three-quarter view)")
      ->group(group);
  command.add_option("--elevation", film.elevation, "Its degrees above the horizon")
      ->capture_default_str()
      ->group(group);
}

}  // namespace sartor
