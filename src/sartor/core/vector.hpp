// Small vectors over any number type: floats in ordinary code, lanes in kernels.
#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>
#include <type_traits>

// Marks a function that kernels may call, on any device.
#ifdef __CUDACC__
#define SARTOR_INLINE __host__ __device__ __forceinline__
#else
#define SARTOR_INLINE [[gnu::always_inline]] inline
#endif

namespace sartor {

inline constexpr float pi = std::numbers::pi_v<float>;
inline constexpr float infinity = std::numeric_limits<float>::infinity();

constexpr float square(float x) { return x * x; }
constexpr float radians(float degrees) { return degrees * (pi / 180); }

template <class T>
struct Vector2 {
  T x{}, y{};

  SARTOR_INLINE friend constexpr Vector2 operator+(Vector2 a, Vector2 b) { return {a.x + b.x, a.y + b.y}; }
  SARTOR_INLINE friend constexpr Vector2 operator-(Vector2 a, Vector2 b) { return {a.x - b.x, a.y - b.y}; }
  SARTOR_INLINE friend constexpr Vector2 operator*(Vector2 a, T s) { return {a.x * s, a.y * s}; }
  SARTOR_INLINE friend constexpr Vector2 operator*(T s, Vector2 a) { return a * s; }
  SARTOR_INLINE friend constexpr Vector2 operator/(Vector2 a, T s) { return {a.x / s, a.y / s}; }
  SARTOR_INLINE friend constexpr T dot(Vector2 a, Vector2 b) { return a.x * b.x + a.y * b.y; }
  SARTOR_INLINE friend constexpr T cross(Vector2 a, Vector2 b) { return a.x * b.y - a.y * b.x; }
  bool operator==(const Vector2&) const = default;
};

template <class T>
struct Vector3 {
  T x{}, y{}, z{};

  SARTOR_INLINE constexpr T& operator[](int axis) { return axis == 0 ? x : axis == 1 ? y : z; }
  SARTOR_INLINE constexpr const T& operator[](int axis) const { return axis == 0 ? x : axis == 1 ? y : z; }
  SARTOR_INLINE constexpr Vector3& operator+=(Vector3 b) { return *this = *this + b; }
  SARTOR_INLINE constexpr Vector3& operator-=(Vector3 b) { return *this = *this - b; }
  SARTOR_INLINE constexpr Vector3& operator*=(T s) { return *this = *this * s; }
  SARTOR_INLINE friend constexpr Vector3 operator-(Vector3 a) { return {-a.x, -a.y, -a.z}; }
  SARTOR_INLINE friend constexpr Vector3 operator+(Vector3 a, Vector3 b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
  SARTOR_INLINE friend constexpr Vector3 operator-(Vector3 a, Vector3 b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
  SARTOR_INLINE friend constexpr Vector3 operator*(Vector3 a, Vector3 b) { return {a.x * b.x, a.y * b.y, a.z * b.z}; }
  SARTOR_INLINE friend constexpr Vector3 operator*(Vector3 a, T s) { return {a.x * s, a.y * s, a.z * s}; }
  SARTOR_INLINE friend constexpr Vector3 operator*(T s, Vector3 a) { return a * s; }
  SARTOR_INLINE friend constexpr Vector3 operator/(Vector3 a, T s) { return a * (T(1) / s); }
  SARTOR_INLINE friend constexpr T dot(Vector3 a, Vector3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
  SARTOR_INLINE friend constexpr Vector3 cross(Vector3 a, Vector3 b) {
    return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
  }
  bool operator==(const Vector3&) const = default;
};

template <class T>
struct alignas(std::max(alignof(T), std::size_t{16})) Vector4 {
  T x{}, y{}, z{}, w{};

  SARTOR_INLINE constexpr Vector3<T> xyz() const { return {x, y, z}; }
  SARTOR_INLINE friend constexpr Vector4 operator+(Vector4 a, Vector4 b) {
    return {a.x + b.x, a.y + b.y, a.z + b.z, a.w + b.w};
  }
  SARTOR_INLINE friend constexpr Vector4 operator*(Vector4 a, T s) { return {a.x * s, a.y * s, a.z * s, a.w * s}; }
  bool operator==(const Vector4&) const = default;
};

using Vec2 = Vector2<float>;
using Vec3 = Vector3<float>;
using Vec4 = Vector4<float>;

template <class T>
SARTOR_INLINE constexpr Vector4<T> extend(Vector3<T> v, std::type_identity_t<T> w = T(0)) {
  return {v.x, v.y, v.z, w};
}

template <class Value, class T>
SARTOR_INLINE constexpr Value mix(Value a, Value b, T t) {
  return a * (T(1) - t) + b * t;
}

template <class Vector>
SARTOR_INLINE constexpr auto length_squared(Vector v) {
  return dot(v, v);
}

template <class Vector>
SARTOR_INLINE auto length(Vector v) {
  using std::sqrt;
  return sqrt(dot(v, v));
}

template <class Vector>
SARTOR_INLINE auto distance(Vector a, Vector b) -> decltype(dot(a, b)) {
  return length(a - b);
}

// The zero vector stays zero.
template <class Vector>
SARTOR_INLINE Vector normalize(Vector v) {
  return v / (length(v) + 1e-30F);
}

inline Vec3 lowest(Vec3 a, Vec3 b) { return {std::min(a.x, b.x), std::min(a.y, b.y), std::min(a.z, b.z)}; }
inline Vec3 highest(Vec3 a, Vec3 b) { return {std::max(a.x, b.x), std::max(a.y, b.y), std::max(a.z, b.z)}; }
inline bool is_finite(Vec3 v) { return std::isfinite(v.x) && std::isfinite(v.y) && std::isfinite(v.z); }

// Some unit vector at right angles to `v`.
inline Vec3 perpendicular(Vec3 v) {
  return normalize(cross(v, std::abs(v.x) < std::abs(v.y) ? Vec3{1, 0, 0} : Vec3{0, 1, 0}));
}

// Rises from 0 at `from` to 1 at `to`, level at both ends.
inline float smoothstep(float from, float to, float x) {
  const float t = std::clamp((x - from) / (to - from), 0.0F, 1.0F);
  return t * t * (3 - 2 * t);
}

struct Box {
  Vec3 low{infinity, infinity, infinity}, high{-infinity, -infinity, -infinity};

  void include(Vec3 point) {
    low = lowest(low, point);
    high = highest(high, point);
  }
  Vec3 size() const { return high - low; }
  Vec3 centre() const { return (low + high) * 0.5F; }
};

}  // namespace sartor
