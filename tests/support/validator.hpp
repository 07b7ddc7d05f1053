// The Khronos glTF validator, which `npm install` in tests/validator provides.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace sartor::test {

bool has_validator();
// One line for each error in those files; empty if they are valid.
std::string validator_errors(const std::vector<std::filesystem::path>& files);

}  // namespace sartor::test

#define SKIP_WITHOUT_VALIDATOR() \
  if (!sartor::test::has_validator()) GTEST_SKIP() << "no glTF validator: run npm install in tests/validator"
