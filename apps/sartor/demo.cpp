#include "sartor/jobs/demo.hpp"

#include "commands.hpp"

namespace sartor {

void add_demo(CLI::App& program, Console& console) {
  CLI::App& command = add_command(program, console, "demo", "Twirl the built-in mannequin in the built-in dress");
  const auto folder = std::make_shared<std::string>("out");
  command.add_option("-o,--output", *folder, "Where to write")->type_name("FOLDER")->capture_default_str();
  command.callback([folder, &console] {
    const AnimateJob job = demo_job(*folder);
    console.print(animate(job, console.progress()), job.outputs);
  });
}

}  // namespace sartor
