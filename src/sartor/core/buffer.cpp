// A cloth substep streams through some fifty arrays, each too small for a huge page and together too large for the
// TLB. So arrays are cut, one after another, from shared slabs of huge pages; a slab goes when its last array does.
#include "sartor/core/buffer.hpp"

#include <algorithm>
#include <map>
#include <memory>
#include <mutex>
#include <new>

#include <sys/mman.h>

namespace sartor::detail {
namespace {

constexpr std::size_t cache_line = 64, huge_page = 2 << 20, least_slab = 4 * huge_page;
#ifdef __SANITIZE_ADDRESS__
constexpr std::size_t least_in_slab = -1;  // The sanitizer sees only the edges of what it allocated.
#else
constexpr std::size_t least_in_slab = 32 << 10;
#endif

class Slab {
 public:
  explicit Slab(std::size_t bytes) : size_(bytes + huge_page), free_(size_) {
    start_ = next_ = mmap(nullptr, size_, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (start_ == MAP_FAILED) throw std::bad_alloc();
    std::align(huge_page, bytes, next_, free_);
#ifdef MADV_HUGEPAGE
    madvise(next_, bytes, MADV_HUGEPAGE);
#endif
  }
  ~Slab() { munmap(start_, size_); }
  Slab(const Slab&) = delete;
  Slab& operator=(const Slab&) = delete;

  // Null if there is no room.
  void* take(std::size_t bytes) {
    void* data = std::align(cache_line, bytes, next_, free_);
    if (data == nullptr) return nullptr;
    next_ = static_cast<char*>(data) + bytes;
    free_ -= bytes;
    return data;
  }

 private:
  std::size_t size_, free_;
  void *start_, *next_;
};

struct Slabs {
  std::mutex mutex;
  std::weak_ptr<Slab> open;
  std::map<void*, std::shared_ptr<Slab>> of_array;
};

// Never destroyed, since static Buffers may outlive it.
Slabs& slabs() {
  static auto* const instance = new Slabs;
  return *instance;
}

}  // namespace

void* allocate_buffer(std::size_t bytes) {
  if (bytes < least_in_slab) return ::operator new(bytes, std::align_val_t{cache_line});
  bytes += 3 * cache_line;  // Keeps arrays of one size out of each other's cache sets.
  const std::lock_guard lock(slabs().mutex);
  std::shared_ptr<Slab> slab = slabs().open.lock();
  void* data = slab ? slab->take(bytes) : nullptr;
  if (data == nullptr) {
    slab = std::make_shared<Slab>(std::max(bytes, least_slab));
    if (bytes < least_slab / 2) slabs().open = slab;
    data = slab->take(bytes);
  }
  slabs().of_array.emplace(data, std::move(slab));
  return data;
}

void free_buffer(void* data, std::size_t bytes) noexcept {
  if (bytes < least_in_slab) return ::operator delete(data, std::align_val_t{cache_line});
  const std::lock_guard lock(slabs().mutex);
  slabs().of_array.erase(data);
}

}  // namespace sartor::detail
