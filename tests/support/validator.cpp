#include "support/validator.hpp"

#include <cstdlib>
#include <fstream>
#include <iterator>

#include "support/files.hpp"

namespace sartor::test {

bool has_validator() {
  return std::filesystem::exists(SARTOR_SOURCE_DIR "/tests/validator/node_modules/gltf-validator");
}

std::string validator_errors(const std::vector<std::filesystem::path>& files) {
  const ScratchFolder folder;
  std::string command = "node '" SARTOR_SOURCE_DIR "/tests/validator/validate.js'";
  for (const std::filesystem::path& file : files) command += fmt::format(" '{}'", file.string());
  command += fmt::format(" > '{}' 2>&1", (folder / "report").string());
  if (std::system(command.c_str()) == 0) return "";  // NOLINT(bugprone-command-processor): our own paths.
  std::ifstream report(folder / "report");
  return "the validator failed:\n" + std::string(std::istreambuf_iterator<char>(report), {});
}

}  // namespace sartor::test
