// Files for tests: real data where it is present, and folders to write in.
#pragma once

#include <filesystem>
#include <string>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "sartor/core/error.hpp"

namespace sartor::test {

// A path in the folder of real data: $SARTOR_DATA, or else ../shared/data beside the checkout.
std::filesystem::path real_data(const std::string& relative = "");

// A file that is kept with the tests, by its path from their folder.
std::filesystem::path stored_file(const std::string& relative);

// An empty folder that goes away with this object.
class ScratchFolder {
 public:
  ScratchFolder();
  ~ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;

  const std::filesystem::path& path() const { return path_; }
  std::filesystem::path operator/(const std::string& name) const { return path_ / name; }
  std::filesystem::path write(const std::string& name, const std::string& bytes) const;

 private:
  std::filesystem::path path_;
};

// The message of the Error that `work` throws; empty if it throws none.
template <class Work>
std::string error_of(const Work& work) {
  try {
    work();
  } catch (const Error& error) {
    return error.what();
  }
  return "";
}

}  // namespace sartor::test

#define SKIP_WITHOUT_REAL_DATA() \
  if (!std::filesystem::exists(sartor::test::real_data())) GTEST_SKIP() << "no real data"
