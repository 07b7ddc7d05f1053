// Everything that the program prints: results on standard output, and the rest on standard error.
#pragma once

#include "sartor/jobs/animate.hpp"
#include "sartor/jobs/check.hpp"

namespace sartor {

// Thrown out of a job once the user has pressed Ctrl-C, so that its unfinished outputs are removed.
struct Interrupted {
  int signal;
};

class Console {
 public:
  bool json = false;
  int status = 0;  // For the program to exit with.

  // Shows a job's progress and notes. From this call on, Ctrl-C stops a job at its next step.
  Progress progress();
  void print_error(std::string_view message);

  void print(const AnimateReport& report, std::span<const std::filesystem::path> outputs);
  void print(const FitReport& report);
  void print(const CheckReport& report, std::span<const std::filesystem::path> outputs);
  void print(const Frames& frames, std::span<const std::filesystem::path> outputs);

 private:
  void advance(std::string_view stage, int done, int total);
  void clear_line();
  void print_written(std::span<const std::filesystem::path> outputs) const;

  Stopwatch clock_;
  std::string stage_;
  double stage_began_ = 0, last_shown_ = 0;
  bool line_open_ = false;
};

}  // namespace sartor
