// The one launcher for per-frame work. It picks the instruction set and spreads a kernel over the threads.
//
// A kernel is a plain struct of pointers and numbers with a member `template <class Lane> void run(int first) const`,
// which handles elements [first, first + width<Lane>) and writes only to those. The member is defined, and followed by
// SARTOR_KERNEL(Name), in a file that includes core/kernel.hpp and is listed under KERNELS in CMake.
#pragma once

#include <string_view>
#include <vector>

#include "sartor/core/buffer.hpp"
#include "sartor/core/parallel.hpp"

namespace sartor {

// `scalar` is the lane that a GPU thread runs; `simd128` is SSE2 or NEON.
enum class InstructionSet { scalar, simd128, avx2, avx512 };

// Those that this processor runs, the widest last.
std::vector<InstructionSet> supported_instruction_sets();
// The widest, unless another supported one was set.
InstructionSet instruction_set();
void set_instruction_set(InstructionSet set);
std::string_view name_of(InstructionSet set);

template <InstructionSet set, class Kernel>
void run_range(const Kernel& kernel, int begin, int end);

// Runs `kernel` on [begin, end) on this thread, for a caller that takes one run of elements through several kernels.
template <class Kernel>
void launch_here(const Kernel& kernel, int begin, int end) {
  using enum InstructionSet;
  const InstructionSet set = instruction_set();
  auto* run = set == scalar ? &run_range<scalar, Kernel> : &run_range<simd128, Kernel>;
#ifdef __x86_64__
  if (set == avx2) run = &run_range<avx2, Kernel>;
  if (set == avx512) run = &run_range<avx512, Kernel>;
#endif
  run(kernel, begin, end);
}

// Runs `kernel` on [0, count); the last lane may reach up to padded(count). `grain` is the number of elements worth
// handing to another thread, and a multiple of block_size if the kernel uses whole lanes.
template <class Kernel>
void launch(const Kernel& kernel, int count, int grain = 1024) {
  parallel_ranges(count, grain, [&](int begin, int end) { launch_here(kernel, begin, end); });
}

}  // namespace sartor
