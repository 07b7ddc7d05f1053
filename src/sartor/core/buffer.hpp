// Arrays for kernels to work on.
#pragma once

#include <cstddef>
#include <vector>

namespace sartor {

// The widest lane. Arrays that kernels touch by whole lanes are padded to a multiple of it.
inline constexpr int block_size = 16;

constexpr int padded(int count) { return (count + block_size - 1) / block_size * block_size; }

namespace detail {
void* allocate_buffer(std::size_t bytes);
void free_buffer(void* data, std::size_t bytes) noexcept;
}  // namespace detail

// Gives memory that starts on a cache line and, unless it is small, lies in huge pages.
template <class T>
struct BufferAllocator {
  using value_type = T;

  BufferAllocator() = default;
  template <class Other>
  explicit BufferAllocator(const BufferAllocator<Other>& /*unused*/) {}
  T* allocate(std::size_t count) { return static_cast<T*>(detail::allocate_buffer(count * sizeof(T))); }
  void deallocate(T* data, std::size_t count) { detail::free_buffer(data, count * sizeof(T)); }
  bool operator==(const BufferAllocator&) const = default;
};

template <class T>
using Buffer = std::vector<T, BufferAllocator<T>>;

// Where a Vec4 lies in its array, in bytes: an index that needs no multiplying in the innermost loops.
struct Place {
  unsigned bytes = 0;

  Place() = default;
  constexpr explicit Place(int index) : bytes(16U * index) {}
  constexpr int index() const { return static_cast<int>(bytes / 16); }
};

}  // namespace sartor
