#include "sartor/jobs/outputs.hpp"

#include <set>

#include "sartor/core/error.hpp"

namespace sartor {

void check_outputs(std::span<const std::filesystem::path> outputs, std::span<const std::string> inputs) {
  std::set<std::filesystem::path> seen;
  std::error_code missing;
  for (const std::filesystem::path& output : outputs) {
    if (!seen.insert(output.lexically_normal()).second) throw Error("{}: is named as an output twice", output.string());
    for (const std::string& input : inputs) {
      if (equivalent(output, input, missing)) throw Error("{}: is an input, and would be overwritten", output.string());
    }
  }
}

}  // namespace sartor
