// A cloth frame is several hundred loops of some microseconds each, which a general task scheduler would dominate.
// So workers spin between loops, and a loop ends when its chunks are done, never waiting on a worker that has no core.
#include "sartor/core/parallel.hpp"

#include <atomic>
#include <cstdint>
#include <exception>
#include <memory>
#include <mutex>
#include <thread>
#include <utility>
#include <vector>

#ifdef __linux__
#include <sched.h>
#endif

namespace sartor {
namespace {

using Run = void (*)(const void*, int);

int core_count() {
#ifdef __linux__
  cpu_set_t allowed;
  if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) return CPU_COUNT(&allowed);
#endif
  return std::max(1U, std::thread::hardware_concurrency());
}

// Spins briefly, then offers the core to others for a while. Returns whether the wait came to an end.
template <class Condition>
bool spin_until(const Condition& condition) {
  for (int spin = 0; spin < 1500; ++spin) {
    if (condition()) return true;
    if (spin >= 500) std::this_thread::yield();
#ifdef __x86_64__
    __builtin_ia32_pause();
#endif
  }
  return false;
}

// One thread's chunks. Its owner takes them from the front, and others from the back.
class alignas(64) Share {
 public:
  void assign(std::uint32_t begin, std::uint32_t end) { range_.store({begin, end}, std::memory_order_release); }

  // Returns -1 when none is left.
  int take(bool front) {
    Range range = range_.load(std::memory_order_relaxed);
    while (range.begin < range.end) {
      const Range rest = front ? Range{range.begin + 1, range.end} : Range{range.begin, range.end - 1};
      if (range_.compare_exchange_weak(range, rest, std::memory_order_acquire)) return front ? range.begin : rest.end;
    }
    return -1;
  }

 private:
  struct alignas(8) Range {
    std::uint32_t begin, end;
  };
  std::atomic<Range> range_{};
};

class Pool {
 public:
  explicit Pool(int threads) : shares_(threads) {
    for (int self = 1; self < threads; ++self) workers_.emplace_back([this, self] { serve(self); });
  }

  ~Pool() {
    stopping_ = true;
    wake();
    for (std::thread& worker : workers_) worker.join();
  }

  int size() const { return static_cast<int>(shares_.size()); }

  void run(int count, Run function, const void* context) {
    function_ = function;
    context_ = context;
    remaining_.store(count, std::memory_order_relaxed);
    const auto cut = [&](int thread) { return (std::int64_t{count} * thread + size() - 1) / size(); };
    for (int thread = 0; thread < size(); ++thread) shares_[thread].assign(cut(thread), cut(thread + 1));
    wake();
    work(0);
    while (!spin_until([&] { return remaining_.load(std::memory_order_acquire) == 0; })) {
    }
    if (failure_) std::rethrow_exception(std::exchange(failure_, nullptr));
  }

 private:
  void wake() {
    ++epoch_;
    if (sleepers_ > 0) epoch_.notify_all();
  }

  void serve(int self) {
    for (int seen = 0; !stopping_;) {
      if (!spin_until([&] { return epoch_.load(std::memory_order_acquire) != seen; })) {
        ++sleepers_;
        epoch_.wait(seen);
        --sleepers_;
      }
      seen = epoch_;
      work(self);
    }
  }

  // The loop cannot end while a chunk is held, so function_ and context_ are read only after taking one.
  void work(int self) {
    int done = 0;
    for (int offset = 0; offset < size(); ++offset) {
      Share& share = shares_[(self + offset) % size()];
      for (int chunk = share.take(offset == 0); chunk >= 0; chunk = share.take(offset == 0), ++done) {
        try {
          function_(context_, chunk);
        } catch (...) {
          const std::lock_guard lock(failure_mutex_);
          if (!failure_) failure_ = std::current_exception();
        }
      }
    }
    if (done > 0) remaining_.fetch_sub(done, std::memory_order_acq_rel);
  }

  std::vector<Share> shares_;
  std::vector<std::thread> workers_;
  alignas(64) std::atomic<int> epoch_{0};
  std::atomic<int> sleepers_{0};
  std::atomic<bool> stopping_{false};
  Run function_ = nullptr;
  const void* context_ = nullptr;
  alignas(64) std::atomic<int> remaining_{0};
  std::mutex failure_mutex_;
  std::exception_ptr failure_;
};

// The cores belong to the process, so there is one pool, and whoever holds `busy` has it.
struct Threads {
  std::atomic<int> count{core_count()};
  std::atomic_flag busy;
  std::unique_ptr<Pool> pool;
};

Threads& threads() {
  static Threads instance;
  return instance;
}

}  // namespace

void set_thread_count(int count) { threads().count = count > 0 ? count : core_count(); }

int thread_count() { return threads().count; }

void detail::run_chunks(int count, Run run, const void* context) {
  Threads& shared = threads();
  const int wanted = shared.count;
  if (count <= 1 || wanted == 1 || shared.busy.test_and_set(std::memory_order_acquire)) {
    for (int chunk = 0; chunk < count; ++chunk) run(context, chunk);
    return;
  }
  const auto release = [](Threads* held) { held->busy.clear(std::memory_order_release); };
  const std::unique_ptr<Threads, decltype(release)> hold(&shared);
  if (!shared.pool || shared.pool->size() != wanted) shared.pool = std::make_unique<Pool>(wanted);
  shared.pool->run(count, run, context);
}

}  // namespace sartor
