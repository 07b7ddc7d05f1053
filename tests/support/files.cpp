#include "support/files.hpp"

#include <cstdlib>
#include <fstream>

namespace sartor::test {

std::filesystem::path real_data(const std::string& relative) {
  const char* folder = std::getenv("SARTOR_DATA");
  return std::filesystem::path(folder != nullptr ? folder : SARTOR_SOURCE_DIR "/../shared/data") / relative;
}

std::filesystem::path stored_file(const std::string& relative) {
  return std::filesystem::path(SARTOR_SOURCE_DIR) / "tests" / relative;
}

ScratchFolder::ScratchFolder() {
  std::string name = std::filesystem::temp_directory_path() / "sartor-test-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) throw Error("{}: cannot make this folder", name);
  path_ = name;
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

std::filesystem::path ScratchFolder::write(const std::string& name, const std::string& bytes) const {
  std::filesystem::create_directories((path_ / name).parent_path());
  std::ofstream(path_ / name, std::ios::binary) << bytes;
  return path_ / name;
}

}  // namespace sartor::test
