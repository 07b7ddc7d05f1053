// Reading files, and writing them so that they appear whole or not at all.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace sartor {

std::string read_file(const std::filesystem::path& path);

// ASCII letters only.
std::string lower_case(std::string text);
// With its dot, in lower case: ".glb".
std::string extension_of(const std::filesystem::path& path);

// The file that `model` refers to as `name`, which may come from another machine: backslashes, letter case and leading
// folders are forgiven. Only the model's own folder and those below it are searched, so that a stranger's model cannot
// have a private file copied into our output.
std::optional<std::filesystem::path> find_companion(const std::filesystem::path& model, std::string name);

// A file that is written under a temporary name beside `path`, and removed unless it is committed.
// Make it before the work, so that a path that cannot be written fails at once. Missing folders are created.
class OutputFile {
 public:
  explicit OutputFile(std::filesystem::path path);
  OutputFile(OutputFile&& other) noexcept;
  ~OutputFile();

  const std::filesystem::path& path() const { return path_; }
  // Has the same extension as the path, for other programs to write to.
  const std::filesystem::path& temporary_path() const { return temporary_; }
  // Appends.
  void write(std::string_view bytes);
  void commit();

 private:
  std::filesystem::path path_, temporary_;
};

// Writes and commits in one call.
void write_file(const std::filesystem::path& path, std::string_view bytes);

}  // namespace sartor
