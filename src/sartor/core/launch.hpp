// The one launcher for per-frame work. It picks the instruction set and spreads a kernel over the threads.
//
// A kernel is a plain struct of pointers and numbers with a member `template <class Lane> void run(int first) const`,
// which handles elements [first, first + width<Lane>) and writes only to those. The member is defined, and followed by
// SARTOR_KERNEL(Name), in a file that includes core/kernel.hpp and is listed under KERNELS in CMake.
#pragma once

#include <cstddef>
#include <new>
#include <string_view>
#include <vector>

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

// The widest lane. Arrays that kernels touch by whole lanes are padded to a multiple of it.
inline constexpr int block_size = 16;

constexpr int padded(int count) { return (count + block_size - 1) / block_size * block_size; }

template <class T>
struct CacheAligned {
  using value_type = T;
  static constexpr std::align_val_t alignment{64};

  CacheAligned() = default;
  template <class Other>
  explicit CacheAligned(const CacheAligned<Other>& /*unused*/) {}
  T* allocate(std::size_t count) { return static_cast<T*>(::operator new(count * sizeof(T), alignment)); }
  void deallocate(T* data, std::size_t /*count*/) { ::operator delete(data, alignment); }
  bool operator==(const CacheAligned&) const = default;
};

// An array for kernels to work on.
template <class T>
using Buffer = std::vector<T, CacheAligned<T>>;

template <InstructionSet set, class Kernel>
void run_range(const Kernel& kernel, int begin, int end);

// Runs `kernel` on [0, count); the last lane may reach up to padded(count). `grain` is the number of elements worth
// handing to another thread, and a multiple of block_size if the kernel uses whole lanes.
template <class Kernel>
void launch(const Kernel& kernel, int count, int grain = 1024) {
  using enum InstructionSet;
  const InstructionSet set = instruction_set();
  auto* run = set == scalar ? &run_range<scalar, Kernel> : &run_range<simd128, Kernel>;
#ifdef __x86_64__
  if (set == avx2) run = &run_range<avx2, Kernel>;
  if (set == avx512) run = &run_range<avx512, Kernel>;
#endif
  parallel_ranges(count, grain, [&](int begin, int end) { run(kernel, begin, end); });
}

}  // namespace sartor
