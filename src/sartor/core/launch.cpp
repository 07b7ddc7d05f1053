#include "sartor/core/launch.hpp"

#include <array>
#include <atomic>

namespace sartor {
namespace {

std::atomic<InstructionSet>& chosen() {
  static std::atomic<InstructionSet> set{supported_instruction_sets().back()};
  return set;
}

}  // namespace

std::vector<InstructionSet> supported_instruction_sets() {
  std::vector sets{InstructionSet::scalar, InstructionSet::simd128};
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) sets.push_back(InstructionSet::avx2);
  if (__builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512bw")) {
    sets.push_back(InstructionSet::avx512);
  }
#endif
  return sets;
}

InstructionSet instruction_set() { return chosen().load(std::memory_order_relaxed); }

void set_instruction_set(InstructionSet set) { chosen() = set; }

std::string_view name_of(InstructionSet set) {
  constexpr std::array names{"scalar", "simd128", "avx2", "avx512"};
  return names.at(static_cast<int>(set));
}

}  // namespace sartor
