// Smooth curves through keys, which never overshoot them.
#pragma once

#include <initializer_list>

#include "sartor/core/vector.hpp"

namespace sartor::builtin {

template <class Value>
struct Key {
  float time;
  Value value;
};

// The slope at a key from those on either side: their harmonic mean, or level at a peak (Fritsch and Butland, 1984).
inline float slope_between(float a, float b) { return a * b > 0 ? 2 * a * b / (a + b) : 0; }
inline Vec3 slope_between(Vec3 a, Vec3 b) {
  return {slope_between(a.x, b.x), slope_between(a.y, b.y), slope_between(a.z, b.z)};
}

// A cubic Hermite curve at `time`. It is level at its first and last keys, and beyond them.
template <class Value = float>
Value curve(float time, std::initializer_list<Key<Value>> list) {
  const Key<Value>* keys = list.begin();
  const int last = list.size() - 1;
  const auto chord = [&](int k) { return (keys[k + 1].value - keys[k].value) / (keys[k + 1].time - keys[k].time); };
  const auto slope = [&](int k) { return k == 0 || k == last ? Value{} : slope_between(chord(k - 1), chord(k)); };
  int k = 0;
  while (k + 1 < last && time > keys[k + 1].time) ++k;
  const float span = keys[k + 1].time - keys[k].time, t = std::clamp((time - keys[k].time) / span, 0.0F, 1.0F);
  return mix(keys[k].value, keys[k + 1].value, smoothstep(0, 1, t)) +
         (slope(k) * (1 - t) - slope(k + 1) * t) * (span * t * (1 - t));
}

}  // namespace sartor::builtin
