// Filters for values that are sampled once a frame.
#pragma once

#include <algorithm>
#include <vector>

namespace sartor {

// Wishes for one frame of a signal x: weight·|x − value|² + step_weight·|x − x_before − step|² is to be small.
template <class Value>
struct Wish {
  float weight = 1;  // Above zero.
  Value value{};
  float step_weight = 0;  // n² evens the signal out over about n frames where weight is 1.
  Value step{};
};

// The signal that best meets all wishes, by Thomas's algorithm.
template <class Value>
std::vector<Value> settle(std::vector<Wish<Value>> wishes) {
  for (std::size_t frame = 1; frame < wishes.size(); ++frame) {
    // All that earlier frames want of this one, as two springs in series.
    const Wish<Value>& before = wishes[frame - 1];
    Wish<Value>& now = wishes[frame];
    const float carried = before.weight * now.step_weight / (before.weight + now.step_weight);
    now.value = (now.value * now.weight + (before.value + now.step) * carried) / (now.weight + carried);
    now.weight += carried;
  }
  std::vector<Value> signal(wishes.size(), wishes.back().value);
  for (std::size_t frame = wishes.size() - 1; frame > 0; --frame) {
    const Wish<Value>&before = wishes[frame - 1], &now = wishes[frame];
    signal[frame - 1] = (before.value * before.weight + (signal[frame] - now.step) * now.step_weight) /
                        (before.weight + now.step_weight);
  }
  return signal;
}

// A weighted mean of the frames within `radius`.
template <class Value>
std::vector<Value> blur(const std::vector<Value>& signal, int radius) {
  const int count = static_cast<int>(signal.size());
  std::vector<Value> blurred(count);
  for (int frame = 0; frame < count; ++frame) {
    for (int offset = -radius; offset <= radius; ++offset) {
      const float weight = static_cast<float>(radius + 1 - std::abs(offset)) / ((radius + 1) * (radius + 1));
      blurred[frame] += signal[std::clamp(frame + offset, 0, count - 1)] * weight;
    }
  }
  return blurred;
}

// A smooth signal that is nowhere below the given one.
inline std::vector<float> envelope(const std::vector<float>& signal, int radius) {
  const int count = static_cast<int>(signal.size());
  std::vector<float> peaks(count);
  for (int frame = 0; frame < count; ++frame) {
    peaks[frame] = *std::max_element(signal.begin() + std::max(frame - radius, 0),
                                     signal.begin() + std::min(frame + radius + 1, count));
  }
  return blur(peaks, radius);
}

}  // namespace sartor
