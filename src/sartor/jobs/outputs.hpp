// What every job checks of its outputs before it starts.
#pragma once

#include <filesystem>
#include <span>
#include <string>

namespace sartor {

// Throws if an output is named twice, or is one of the inputs under any name.
void check_outputs(std::span<const std::filesystem::path> outputs, std::span<const std::string> inputs);

}  // namespace sartor
