// The lane type: a float, or as many floats as one register holds. Kernels are written once against these functions.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <utility>

#include <xsimd/xsimd.hpp>

#include "sartor/core/buffer.hpp"
#include "sartor/core/scalar_lane.hpp"

namespace sartor {

using WideLane = xsimd::batch<float>;

template <class Lane>
inline constexpr int width = sizeof(Lane) / sizeof(float);  // NOLINT(bugprone-sizeof-expression)

template <class Lane>
concept Wide = width<Lane> > 1;

template <class Lane>
SARTOR_INLINE Vector3<Lane> broadcast(Vec3 v) {
  return {Lane(v.x), Lane(v.y), Lane(v.z)};
}

template <class Lane>
SARTOR_INLINE Lane load(const float* from) {
  if constexpr (Wide<Lane>) {
    return Lane::load_unaligned(from);
  } else {
    return *from;
  }
}

template <class Lane>
SARTOR_INLINE void put(float* to, Lane value) {
  if constexpr (Wide<Lane>) {
    value.store_unaligned(to);
  } else {
    *to = value;
  }
}

// Vectors that are fetched by index lie in memory as Vec4, because a load for each and a transposition are several
// times faster than hardware gathers. xsimd has no shuffles between widths, so this uses the compiler's vectors.
namespace detail {

template <int n>
struct Register {
  using Type [[gnu::vector_size(n * sizeof(float))]] = float;
};

template <int n>
using Floats = typename Register<n>::Type;

// Element i of the result is element pick(i) of `a` followed by `b`.
template <int n, auto pick, class Source>
SARTOR_INLINE Floats<n> shuffle(Source a, Source b) {
  return [&]<int... i>(std::integer_sequence<int, i...>) {
    return __builtin_shufflevector(a, b, pick(i)...);
  }(std::make_integer_sequence<int, n>{});
}

template <int n>
SARTOR_INLINE Floats<n> load_floats(const void* from) {
  Floats<n> value;
  std::memcpy(&value, from, sizeof value);
  return value;
}

SARTOR_INLINE const Vec4* address(const Vec4* values, int index) { return values + index; }
SARTOR_INLINE const Vec4* address(const Vec4* values, Place place) {
  return reinterpret_cast<const Vec4*>(reinterpret_cast<const char*>(values) + place.bytes);
}

// The vectors at indices[0], indices[4], ... side by side.
template <int n, class Index>
SARTOR_INLINE Floats<n> load_every_fourth(const Vec4* values, const Index* indices) {
  if constexpr (n == 4) {
    return load_floats<4>(address(values, *indices));
#ifdef __AVX512F__
  } else if constexpr (n == 16) {
    // Masked broadcasts run on more ports than inserts do.
    __m512 all = _mm512_maskz_broadcast_f32x4(0x000F, load_floats<4>(address(values, indices[0])));
    all = _mm512_mask_broadcast_f32x4(all, 0x00F0, load_floats<4>(address(values, indices[4])));
    all = _mm512_mask_broadcast_f32x4(all, 0x0F00, load_floats<4>(address(values, indices[8])));
    return _mm512_mask_broadcast_f32x4(all, 0xF000, load_floats<4>(address(values, indices[12])));
#endif
  } else {
    return shuffle<n, [](int i) { return i; }>(load_every_fourth<n / 2>(values, indices),
                                               load_every_fourth<n / 2>(values, indices + n / 2));
  }
}

// Kernels stream through more arrays at once than the processor's own prefetcher follows.
template <int bytes>
SARTOR_INLINE void fetch_ahead(const void* data) {
  const std::uintptr_t ahead = std::bit_cast<std::uintptr_t>(data) + 768;
  for (int line = 0; line < bytes; line += 64) __builtin_prefetch(std::bit_cast<const void*>(ahead + line));
}

// Four registers in which group g of register r holds the vector of lane 4g + r.
template <int n>
struct Rows {
  Floats<n> r0, r1, r2, r3;
};

template <int n, class Index>
SARTOR_INLINE Rows<n> load_rows(const Vec4* values, const Index* indices) {
  return {load_every_fourth<n>(values, indices), load_every_fourth<n>(values, indices + 1),
          load_every_fourth<n>(values, indices + 2), load_every_fourth<n>(values, indices + 3)};
}

template <class Lane>
SARTOR_INLINE Lane to_lane(Floats<width<Lane>> value) {
  return Lane(std::bit_cast<typename Lane::register_type>(value));
}

template <class Lane, int n>
SARTOR_INLINE Vector4<Lane> transpose(const Rows<n>& rows) {
  constexpr auto zip_low = [](int i) { return i / 4 * 4 + i % 4 / 2 + i % 2 * n; };
  constexpr auto zip_high = [](int i) { return i / 4 * 4 + i % 4 / 2 + i % 2 * n + 2; };
  constexpr auto low_pairs = [](int i) { return i / 4 * 4 + i % 2 + i % 4 / 2 * n; };
  constexpr auto high_pairs = [](int i) { return i / 4 * 4 + i % 2 + i % 4 / 2 * n + 2; };
  const auto xy01 = shuffle<n, zip_low>(rows.r0, rows.r1), zw01 = shuffle<n, zip_high>(rows.r0, rows.r1);
  const auto xy23 = shuffle<n, zip_low>(rows.r2, rows.r3), zw23 = shuffle<n, zip_high>(rows.r2, rows.r3);
  return {to_lane<Lane>(shuffle<n, low_pairs>(xy01, xy23)), to_lane<Lane>(shuffle<n, high_pairs>(xy01, xy23)),
          to_lane<Lane>(shuffle<n, low_pairs>(zw01, zw23)), to_lane<Lane>(shuffle<n, high_pairs>(zw01, zw23))};
}

template <int row, int n>
SARTOR_INLINE Floats<n> spread(Floats<n> lane) {
  return shuffle<n, [](int i) { return i / 4 * 4 + row; }>(lane, lane);
}

}  // namespace detail

// One vector for each lane, from consecutive places.
template <class Lane>
SARTOR_INLINE Vector4<Lane> load(const Vec4* from) {
  if constexpr (Wide<Lane>) {
    using namespace detail;
    constexpr int n = width<Lane>;
    constexpr auto even = [](int i) { return 2 * i; };
    constexpr auto odd = [](int i) { return 2 * i + 1; };
    fetch_ahead<n * sizeof(Vec4)>(from);
    const auto a = load_floats<n>(from), b = load_floats<n>(from + n / 4);
    const auto c = load_floats<n>(from + n / 2), d = load_floats<n>(from + 3 * n / 4);
    const auto xz0 = shuffle<n, even>(a, b), yw0 = shuffle<n, odd>(a, b);
    const auto xz1 = shuffle<n, even>(c, d), yw1 = shuffle<n, odd>(c, d);
    return {to_lane<Lane>(shuffle<n, even>(xz0, xz1)), to_lane<Lane>(shuffle<n, even>(yw0, yw1)),
            to_lane<Lane>(shuffle<n, odd>(xz0, xz1)), to_lane<Lane>(shuffle<n, odd>(yw0, yw1))};
  } else {
    return *from;
  }
}

template <class Lane>
SARTOR_INLINE void put(Vec4* to, const Vector4<Lane>& value) {
  if constexpr (Wide<Lane>) {
    using namespace detail;
    constexpr int n = width<Lane>;
    constexpr auto low = [](int i) { return i / 2 + i % 2 * n; };
    constexpr auto high = [](int i) { return i / 2 + i % 2 * n + n / 2; };
    fetch_ahead<n * sizeof(Vec4)>(to);
    const auto x = load_floats<n>(&value.x), y = load_floats<n>(&value.y);
    const auto z = load_floats<n>(&value.z), w = load_floats<n>(&value.w);
    const auto xz0 = shuffle<n, low>(x, z), xz1 = shuffle<n, high>(x, z);
    const auto yw0 = shuffle<n, low>(y, w), yw1 = shuffle<n, high>(y, w);
    put(&to[0].x, to_lane<Lane>(shuffle<n, low>(xz0, yw0)));
    put(&to[n / 4].x, to_lane<Lane>(shuffle<n, high>(xz0, yw0)));
    put(&to[n / 2].x, to_lane<Lane>(shuffle<n, low>(xz1, yw1)));
    put(&to[3 * n / 4].x, to_lane<Lane>(shuffle<n, high>(xz1, yw1)));
  } else {
    *to = value;
  }
}

// values[indices[i]] in lane i.
template <class Lane, class Index>
SARTOR_INLINE Vector4<Lane> gather(const Vec4* values, const Index* indices) {
  if constexpr (Wide<Lane>) {
    return detail::transpose<Lane>(detail::load_rows<width<Lane>>(values, indices));
  } else {
    return *detail::address(values, *indices);
  }
}

// The same with the indices in a lane, where they are exact up to 2^24.
template <class Lane>
SARTOR_INLINE Vector4<Lane> gather_at(const Vec4* values, Lane indices) {
  if constexpr (Wide<Lane>) {
    auto places = std::bit_cast<std::array<Place, width<Lane>>>(xsimd::to_int(indices) << 4);
    asm("" : "+m"(places));  // Reading them back from memory is faster than picking them out of the register.
    return gather<Lane>(values, places.data());
  } else {
    return values[static_cast<int>(indices)];
  }
}

// In lane i, the sum of weights[j] × values[indices[j]] over j = i, i + stride, ... for `terms` terms.
template <class Lane, class Index>
SARTOR_INLINE Vector4<Lane> gather_sum(const Vec4* values, const Index* indices, const float* weights, int terms,
                                       int stride) {
  if constexpr (Wide<Lane>) {
    using namespace detail;
    constexpr int n = width<Lane>;
    Rows<n> sum{};
    for (int at = 0; at < terms * stride; at += stride) {
      const Rows<n> rows = load_rows<n>(values, indices + at);
      fetch_ahead<1>(indices + at);
      fetch_ahead<1>(weights + at);
      const Floats<n> weight = load_floats<n>(weights + at);
      sum.r0 += rows.r0 * spread<0, n>(weight);
      sum.r1 += rows.r1 * spread<1, n>(weight);
      sum.r2 += rows.r2 * spread<2, n>(weight);
      sum.r3 += rows.r3 * spread<3, n>(weight);
    }
    return transpose<Lane>(sum);
  } else {
    Vec4 sum;
    for (int at = 0; at < terms * stride; at += stride) sum = sum + *detail::address(values, indices[at]) * weights[at];
    return sum;
  }
}

// The same with every weight one.
template <class Lane, class Index>
SARTOR_INLINE Vector4<Lane> gather_sum(const Vec4* values, const Index* indices, int terms, int stride) {
  if constexpr (Wide<Lane>) {
    detail::Rows<width<Lane>> sum{};
    for (int at = 0; at < terms * stride; at += stride) {
      detail::fetch_ahead<1>(indices + at);
      const auto rows = detail::load_rows<width<Lane>>(values, indices + at);
      sum = {sum.r0 + rows.r0, sum.r1 + rows.r1, sum.r2 + rows.r2, sum.r3 + rows.r3};
    }
    return detail::transpose<Lane>(sum);
  } else {
    Vec4 sum;
    for (int at = 0; at < terms * stride; at += stride) sum = sum + *detail::address(values, indices[at]);
    return sum;
  }
}

}  // namespace sartor
