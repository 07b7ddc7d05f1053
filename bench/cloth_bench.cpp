// Times the cloth solver, with all its collision, on one thread and on all. docs/performance.md has the figures.
//
//     cloth_bench [BODY GARMENT MOTION [VERTICES]]
#include <numeric>

#include "sartor/cloth/playback.hpp"
#include "sartor/cloth/stretch.hpp"
#include "sartor/core/error.hpp"
#include "sartor/core/launch.hpp"
#include "sartor/jobs/dress.hpp"
#include "sartor/jobs/fit.hpp"
#include "sartor/jobs/load.hpp"
#include "sartor/jobs/motion.hpp"

namespace sartor {
namespace {

struct Run {
  int threads;
  InstructionSet set;
  Playback playback;
  std::vector<Vec3> positions;
  std::vector<double> milliseconds;

  void advance(int frames) {
    set_thread_count(threads);
    set_instruction_set(set);
    for (int frame = 0; frame < frames; ++frame) {
      const Stopwatch watch;
      positions = playback.advance();
      if (playback.frame() >= 0) milliseconds.push_back(1000 * watch.seconds());
    }
  }

  void print() {
    std::ranges::sort(milliseconds);
    fmt::print("{:8} {} threads: {:6.2f} ms a frame (median {:.2f}, fastest {:.2f})\n", name_of(set), threads,
               std::reduce(milliseconds.begin(), milliseconds.end()) / milliseconds.size(),
               milliseconds[milliseconds.size() / 2], milliseconds.front());
  }
};

// The runs take turns, a third of a second of motion at a time, so that a noisy machine slows them alike.
void measure(const Outfit& outfit, const Motion& motion) {
  std::vector<Run> runs;
  const auto add = [&](int threads, InstructionSet set) {
    runs.push_back({threads, set, Playback(outfit.cloth, outfit.scene.body, outfit.skin, motion.clip)});
  };
  add(thread_count(), instruction_set());
  add(1, instruction_set());
  if (instruction_set() == InstructionSet::avx512) add(thread_count(), InstructionSet::avx2);

  StretchGauge gauge(outfit.cloth.rest);
  while (const int frames = std::min(motion.frames.count - 1 - runs[0].playback.frame(), 10)) {
    for (Run& run : runs) run.advance(frames);
    if (runs[0].playback.frame() >= 0) gauge.add(runs[0].positions);
  }
  fmt::print("{} vertices, {} frames, stretch {:.2f}% mean and {:.1f}% p99; {} result on one thread\n",
             outfit.cloth.rest.positions.size(), motion.frames.count, 100 * gauge.result().mean,
             100 * gauge.result().p99, runs[0].positions == runs[1].positions ? "the same" : "ANOTHER");
  for (Run& run : runs) run.print();
}

}  // namespace
}  // namespace sartor

int main(int count, char** arguments) try {
  using namespace sartor;
  std::vector<std::string> words{"mannequin", "dress", "twirl", "29000"};
  std::copy_n(arguments + 1, std::min(count - 1, 4), words.begin());
  Dressing dressing{words[0], {words[1]}, {}, {}, {.follows_keys = false}};
  Outfit outfit = make_outfit(fit(dressing));
  add_cloth(outfit, {.vertices = std::stoi(words[3])});
  measure(outfit, borrow_motion(undressed(outfit), load(words[2]), {}));
} catch (const std::exception& error) {
  std::fprintf(stderr, "cloth_bench: %s\n", error.what());
  return 1;
}
