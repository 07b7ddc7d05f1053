#include "sartor/io/file.hpp"

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <memory>
#include <random>
#include <vector>

#include "sartor/core/error.hpp"

namespace sartor {
namespace {

namespace fs = std::filesystem;

struct Close {
  void operator()(std::FILE* file) const { std::fclose(file); }
};
using File = std::unique_ptr<std::FILE, Close>;

std::error_code last_error() { return {errno, std::generic_category()}; }

Error cannot(std::string_view verb, const fs::path& path, std::error_code cause) {
  return Error("{}: cannot be {}: {}", path.string(), verb, lower_case(cause.message()));
}

// `relative` under `folder`, matching each step in any letter case where there is no exact match.
fs::path resolve(fs::path folder, const fs::path& relative) {
  std::error_code ignored;
  for (fs::path step : relative) {
    if (!fs::exists(folder / step, ignored)) {
      for (const fs::directory_entry& entry : fs::directory_iterator(folder, ignored)) {
        if (lower_case(entry.path().filename().string()) == lower_case(step.string())) step = entry.path().filename();
      }
    }
    folder /= step;
  }
  return fs::canonical(folder, ignored);
}

}  // namespace

std::string read_file(const fs::path& path) {
  std::error_code cause;
  const std::uintmax_t size = fs::file_size(path, cause);
  if (cause) throw cannot("read", path, cause);
  const File file(std::fopen(path.c_str(), "rb"));
  if (!file) throw cannot("read", path, last_error());
  std::string bytes(size, '\0');
  if (std::fread(bytes.data(), 1, size, file.get()) != size) throw cannot("read", path, last_error());
  return bytes;
}

std::string lower_case(std::string text) {
  for (char& letter : text) {
    if (letter >= 'A' && letter <= 'Z') letter += 'a' - 'A';
  }
  return text;
}

std::string extension_of(const fs::path& path) { return lower_case(path.extension().string()); }

std::optional<fs::path> find_companion(const fs::path& model, std::string name) {
  std::ranges::replace(name, '\\', '/');
  const fs::path relative = fs::path(name).relative_path();
  std::vector<fs::path> candidates;
  for (auto first = relative.begin(); first != relative.end(); ++first) {
    fs::path& tail = candidates.emplace_back();
    for (auto step = first; step != relative.end(); ++step) tail /= *step;
  }
  candidates.push_back("textures" / relative.filename());

  std::error_code ignored;
  const fs::path folder = fs::canonical(fs::absolute(model, ignored).parent_path(), ignored);
  for (const fs::path& candidate : candidates) {
    fs::path found = resolve(folder, candidate);
    const bool inside = std::ranges::mismatch(folder, found).in1 == folder.end();
    if (inside && fs::is_regular_file(found, ignored)) return found;
  }
  return std::nullopt;
}

OutputFile::OutputFile(fs::path path) : path_(std::move(path)) {
  std::error_code cause;
  if (!path_.has_filename() || fs::is_directory(path_, cause)) {
    throw cannot("written", path_, std::make_error_code(std::errc::is_a_directory));
  }
  if (path_.has_parent_path()) {
    fs::create_directories(path_.parent_path(), cause);
    if (cause) throw cannot("written", path_, cause);
  }
  temporary_ = path_.parent_path() / fmt::format(".sartor-{:08x}{}", std::random_device()(), extension_of(path_));
  if (!File(std::fopen(temporary_.c_str(), "wbx"))) throw cannot("written", path_, last_error());
}

OutputFile::OutputFile(OutputFile&& other) noexcept
    : path_(std::move(other.path_)), temporary_(std::exchange(other.temporary_, {})) {}

OutputFile::~OutputFile() {
  std::error_code ignored;
  if (!temporary_.empty()) fs::remove(temporary_, ignored);
}

void OutputFile::write(std::string_view bytes) {
  const File file(std::fopen(temporary_.c_str(), "ab"));
  if (!file || std::fwrite(bytes.data(), 1, bytes.size(), file.get()) != bytes.size() || std::fflush(file.get()) != 0) {
    throw cannot("written", path_, last_error());
  }
}

void OutputFile::commit() {
  std::error_code cause;
  fs::rename(temporary_, path_, cause);
  if (cause) throw cannot("written", path_, cause);
  temporary_.clear();
}

void write_file(const fs::path& path, std::string_view bytes) {
  OutputFile file(path);
  file.write(bytes);
  file.commit();
}

}  // namespace sartor
