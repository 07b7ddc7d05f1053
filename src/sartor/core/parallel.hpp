// Loops over all threads, cheap enough to start thousands of times a second.
#pragma once

#include <algorithm>

namespace sartor {

// 0 means one thread for each core that this process may use, which is also the default.
void set_thread_count(int count);
int thread_count();

namespace detail {
void run_chunks(int count, void (*run)(const void* context, int chunk), const void* context);
}

// Calls body(begin, end) on runs of `grain` indices that cover [0, count). The runs do not depend on the thread count,
// and each goes to the same thread from call to call unless that thread falls behind, so caches stay warm.
// A loop inside another runs on its caller's thread. The first exception is rethrown to the caller.
template <class Body>
void parallel_ranges(int count, int grain, const Body& body) {
  const auto chunk = [&](int index) { body(index * grain, std::min(count, (index + 1) * grain)); };
  detail::run_chunks((count + grain - 1) / grain,
                     [](const void* context, int index) { (*static_cast<decltype(&chunk)>(context))(index); }, &chunk);
}

// Calls body(index) for each index in [0, count).
template <class Body>
void parallel_for(int count, int grain, const Body& body) {
  parallel_ranges(count, grain, [&](int begin, int end) {
    for (int index = begin; index < end; ++index) body(index);
  });
}

}  // namespace sartor
