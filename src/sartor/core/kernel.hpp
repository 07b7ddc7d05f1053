// For files that define kernels: turns each into a loop for the instruction set being compiled. See launch.hpp.
#pragma once

#include "sartor/core/lane.hpp"
#include "sartor/core/launch.hpp"

namespace sartor {

// A kernel whose elements each go their own way (a tile, a ray) has a plain `run(int index)` instead of a template,
// or a `template <class Lane> run_one(int index)` if it wants lanes inside one element.
// Flattening leaves no shared copy of a helper that uses instructions which other callers may lack.
template <InstructionSet set, class Kernel>
[[gnu::flatten]] void run_range(const Kernel& kernel, int begin, int end) {
  using Lane = std::conditional_t<set == InstructionSet::scalar, float, WideLane>;
  const Kernel local = kernel;  // Stores cannot alias a copy, so its pointers stay in registers.
  if constexpr (requires { local.template run<Lane>(0); }) {
    for (int first = begin; first < end; first += width<Lane>) local.template run<Lane>(first);
  } else if constexpr (requires { local.template run_one<Lane>(0); }) {
    for (int index = begin; index < end; ++index) local.template run_one<Lane>(index);
  } else {
    for (int index = begin; index < end; ++index) local.run(index);
  }
}

}  // namespace sartor

#define SARTOR_KERNEL(Name) template void run_range<InstructionSet::SARTOR_INSTRUCTION_SET, Name>(const Name&, int, int)
