#include "sartor/jobs/inspect.hpp"

#include <nlohmann/json.hpp>

#include "commands.hpp"
#include "sartor/jobs/load.hpp"

namespace sartor {

void add_inspect(CLI::App& program, Console& console) {
  CLI::App& command = add_command(program, console, "inspect", "Say what is in a model or motion");
  const auto file = std::make_shared<std::string>();
  command.add_option("file", *file, "A file or a built-in name")->required();
  command.callback([file, &console] {
    const Scene scene = load(*file, console.progress());
    if (console.json) {
      std::cout << inspect(scene).dump() << '\n';
    } else {
      std::cout << describe(scene);
    }
  });
}

}  // namespace sartor
