// Whole numbers in lanes, for kernels that work out where to read: textures, shadow maps, tables.
#pragma once

#include "sartor/core/lane.hpp"

namespace sartor {
namespace detail {

template <int n>
struct IntRegister {
  using Type [[gnu::vector_size(n * sizeof(int))]] = int;
};

template <>
struct IntRegister<1> {
  using Type = int;
};

}  // namespace detail

// An int for each lane, with the usual arithmetic and bit operators.
template <class Lane>
using Ints = typename detail::IntRegister<width<Lane>>::Type;

// Rounds towards zero.
template <class Lane>
SARTOR_INLINE Ints<Lane> to_ints(Lane value) {
  if constexpr (Wide<Lane>) {
    return __builtin_convertvector(detail::load_floats<width<Lane>>(&value), Ints<Lane>);
  } else {
    return static_cast<int>(value);
  }
}

template <class Lane>
SARTOR_INLINE Lane to_floats(Ints<Lane> value) {
  if constexpr (Wide<Lane>) {
    return detail::to_lane<Lane>(__builtin_convertvector(value, detail::Floats<width<Lane>>));
  } else {
    return static_cast<float>(value);
  }
}

// 0, 1, 2, ...
template <class Lane>
SARTOR_INLINE Lane lane_numbers() {
  float numbers[width<Lane>];
  for (int lane = 0; lane < width<Lane>; ++lane) numbers[lane] = static_cast<float>(lane);
  return load<Lane>(numbers);
}

// The whole number in [0, count) at or below `value`, or nearest to it. Safe as an index even if `value` is NaN.
template <class Lane>
SARTOR_INLINE Lane floor_within(Lane value, std::type_identity_t<Lane> count) {
  return floor(min(select(value > Lane(0), value, Lane(0)), count - 1.0F));
}

// table[indices[i]] in lane i.
template <class Lane>
SARTOR_INLINE Ints<Lane> look_up(const int* table, Ints<Lane> indices) {
  if constexpr (Wide<Lane>) {
    return [&]<int... i>(std::integer_sequence<int, i...>) {
      return Ints<Lane>{table[indices[i]]...};
    }(std::make_integer_sequence<int, width<Lane>>{});
  } else {
    return table[indices];
  }
}

template <class Lane>
SARTOR_INLINE Lane look_up(const float* table, Ints<Lane> indices) {
  if constexpr (Wide<Lane>) {
    return [&]<int... i>(std::integer_sequence<int, i...>) {
      return detail::to_lane<Lane>(detail::Floats<width<Lane>>{table[indices[i]]...});
    }(std::make_integer_sequence<int, width<Lane>>{});
  } else {
    return table[indices];
  }
}

template <class Lane>
SARTOR_INLINE Vector4<Lane> look_up(const Vec4* table, Ints<Lane> indices) {
  int places[width<Lane>];
  std::memcpy(places, &indices, sizeof places);
  return gather<Lane>(table, places);
}

}  // namespace sartor
