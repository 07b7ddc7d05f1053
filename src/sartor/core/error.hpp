// The one exception that the library throws for bad input. Programmers' mistakes assert instead.
#pragma once

#include <stdexcept>
#include <string>
#include <utility>

#include <fmt/format.h>

namespace sartor {

// Its message is one line, "FILE: cause", fit to show to a user.
class Error : public std::runtime_error {
 public:
  template <class... Arguments>
  explicit Error(fmt::format_string<Arguments...> format, Arguments&&... arguments)
      : std::runtime_error(fmt::format(format, std::forward<Arguments>(arguments)...)) {}
};

// Runs `work`, putting `file` before the message of any Error, for code that does not know where its data came from.
template <class Work>
decltype(auto) blame(const std::string& file, Work&& work) {
  try {
    return std::forward<Work>(work)();
  } catch (const Error& error) {
    throw Error("{}: {}", file, error.what());
  }
}

}  // namespace sartor
