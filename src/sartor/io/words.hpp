// Text as a run of words and numbers, with errors that give the line.
#pragma once

#include <algorithm>
#include <charconv>
#include <cmath>
#include <optional>
#include <string_view>

#include "sartor/core/error.hpp"

namespace sartor {

inline std::string_view without_byte_order_mark(std::string_view text) {
  return text.substr(text.starts_with("\xEF\xBB\xBF") ? 3 : 0);
}

// None unless the whole word is a number that a float can hold.
template <class Number>
std::optional<Number> to_number(std::string_view word) {
  Number value{};
  const char* end = word.data() + word.size();
  const std::from_chars_result result = std::from_chars(word.data() + word.starts_with('+'), end, value);
  if (result.ec != std::errc() || result.ptr != end || !std::isfinite(static_cast<float>(value))) return std::nullopt;
  return value;
}

// A word from a file, fit to quote in a message.
inline std::string_view printable(std::string_view word) {
  const bool is_text = std::ranges::all_of(word, [](char letter) { return letter >= ' ' && letter <= '~'; });
  return is_text ? word.substr(0, 40) : "binary data";
}

class Words {
 public:
  explicit Words(std::string_view text) : text_(text) {}

  bool at_end() {
    while (next_ < text_.size() && is_space(text_[next_])) ++next_;
    return next_ == text_.size();
  }

  // What has not been read.
  std::string_view rest() const { return text_.substr(next_); }

  std::string_view word() {
    if (at_end()) throw Error("the file is truncated");
    const std::size_t first = next_;
    while (next_ < text_.size() && !is_space(text_[next_])) ++next_;
    return text_.substr(first, next_ - first);
  }

  // From the next word up to any of `stops`, without the spaces at its end.
  std::string_view until(std::string_view stops) {
    const std::size_t first = at_end() ? text_.size() : next_;
    next_ = std::min(text_.find_first_of(stops, first), text_.size());
    while (next_ > first && is_space(text_[next_ - 1])) --next_;
    return text_.substr(first, next_ - first);
  }

  template <class Number>
  Number number() {
    const std::string_view text = word();
    if (const auto value = to_number<Number>(text)) return *value;
    throw unexpected(text, std::is_integral_v<Number> ? "a count" : "a number");
  }

  Error unexpected(std::string_view found, std::string_view expected) const {
    const auto line = 1 + std::count(text_.begin(), text_.begin() + next_, '\n');
    return Error("line {}: expected {}, found '{}'", line, expected, printable(found));
  }

 private:
  static bool is_space(char letter) { return letter == ' ' || (letter >= '\t' && letter <= '\r'); }

  std::string_view text_;
  std::size_t next_ = 0;
};

}  // namespace sartor
