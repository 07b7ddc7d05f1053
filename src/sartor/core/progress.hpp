// How long jobs tell their caller what they are doing.
#pragma once

#include <chrono>
#include <functional>
#include <string_view>

namespace sartor {

struct Progress {
  // Called as `done` of `total` steps of a stage are finished. Throw from it to cancel the job.
  std::function<void(std::string_view stage, int done, int total)> advance = [](std::string_view, int, int) {};
  // Called with one line for each choice that was made for the user.
  std::function<void(std::string_view line)> note = [](std::string_view) {};
};

class Stopwatch {
 public:
  double seconds() const { return std::chrono::duration<double>(Clock::now() - start_).count(); }

 private:
  using Clock = std::chrono::steady_clock;
  Clock::time_point start_ = Clock::now();
};

}  // namespace sartor
