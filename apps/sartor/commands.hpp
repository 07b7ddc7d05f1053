// The program's commands, and the options that they share. A command parses, calls its job and prints.
#pragma once

#include <CLI/CLI.hpp>

#include "console.hpp"

namespace sartor {

void add_animate(CLI::App& program, Console& console);
void add_demo(CLI::App& program, Console& console);
void add_inspect(CLI::App& program, Console& console);
void add_render(CLI::App& program, Console& console);

// A command with --json and --threads.
CLI::App& add_command(CLI::App& program, Console& console, const std::string& name, const std::string& purpose);
void add_output_option(CLI::App& command, std::vector<std::filesystem::path>& outputs, const std::string& formats);
void add_clip_options(CLI::App& command, std::optional<std::string>& clip, Trim& trim);
void add_film_options(CLI::App& command, FilmOptions& film);

}  // namespace sartor
