// The `sartor` program. It exits with 0 on success, 1 on bad input or a failed check, and 2 on bad usage.
#include <csignal>

#include "commands.hpp"

int main(int count, char** arguments) {
  using namespace sartor;
  Console console;
  try {
    CLI::App program("Dresses 3D avatars.", "sartor");
    program.set_version_flag("--version", "sartor " SARTOR_VERSION);
    program.require_subcommand(0, 1);
    for (const auto add : {add_demo, add_animate, add_fit, add_check, add_render, add_inspect}) add(program, console);
    try {
      program.parse(count, arguments);
    } catch (const CLI::ParseError& error) {
      return program.exit(error) == 0 ? 0 : 2;
    }
    if (!program.get_subcommands().empty()) return console.status;
    std::cerr << program.help();
    return 2;
  } catch (const Interrupted& interrupted) {
    return std::raise(interrupted.signal);
  } catch (const std::bad_alloc&) {
    console.print_error("out of memory");
  } catch (const std::exception& error) {
    console.print_error(error.what());
  }
  return 1;
}
