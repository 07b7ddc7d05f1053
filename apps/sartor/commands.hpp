// The program's commands, and the options that they share. A command parses, calls its job and prints.
#pragma once

#include <CLI/CLI.hpp>

#include "console.hpp"

namespace sartor {

void add_animate(CLI::App& program, Console& console);
void add_check(CLI::App& program, Console& console);
void add_demo(CLI::App& program, Console& console);
void add_fit(CLI::App& program, Console& console);
void add_inspect(CLI::App& program, Console& console);
void add_render(CLI::App& program, Console& console);

// A command with --json and --threads.
CLI::App& add_command(CLI::App& program, Console& console, const std::string& name, const std::string& purpose);
void add_output_option(CLI::App& command, std::vector<std::filesystem::path>& outputs, const std::string& formats);
// From "heavy=1", "tall=0.5" and so on. A key named alone is at 1.
Shape parse_shape(const std::vector<std::string>& settings);
void add_dressing_options(CLI::App& command, Dressing& dressing);
void add_clip_options(CLI::App& command, std::optional<std::string>& clip, Trim& trim);
void add_film_options(CLI::App& command, FilmOptions& film);

// An option that picks one of an enum's values by name. `names` are in the enum's order, and the first is the default.
template <class Choice>
CLI::Option* add_choice(CLI::App& command, const std::string& flag, Choice& choice,
                        const std::vector<std::string>& names, const std::string& purpose) {
  const auto choose = [&choice, names](const std::string& name) {
    choice = static_cast<Choice>(std::ranges::find(names, name) - names.begin());
  };
  return command.add_option_function<std::string>(flag, choose, purpose + " (default: " + names[0] + ")")
      ->transform(CLI::IsMember(names, CLI::ignore_case));
}

}  // namespace sartor
