// Runs another program and feeds it bytes, with no shell in between.
#pragma once

#include <cstdio>
#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include <sys/types.h>

namespace sartor {

// Errors name the program and give the first line that it printed. A program that is not waited for is killed.
class Process {
 public:
  Process(const std::filesystem::path& program, std::vector<std::string> arguments);
  ~Process();
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;

  // To its standard input. Throws if it has stopped reading.
  void write(std::span<const std::byte> bytes);
  // Ends its input, and throws unless it then succeeds.
  void wait();

 private:
  struct CloseFile {
    void operator()(std::FILE* file) const { std::fclose(file); }
  };

  int reap();
  [[noreturn]] void fail(int status) const;

  std::string name_;
  std::unique_ptr<std::FILE, CloseFile> messages_{std::tmpfile()};  // A pipe could fill up and stall us both.
  int input_ = -1;
  pid_t id_ = -1;
};

}  // namespace sartor
