#pragma once

#include <fmt/core.h>

#include "pinhole/error.hpp"

namespace pinhole {

template <class... Args>
[[noreturn]] void fail(fmt::format_string<Args...> message, Args&&... args) {
  throw Error(fmt::format(message, std::forward<Args>(args)...));
}

/// Returns what `work` does. An Error from it gets the subject in front: a name, or a place in a
/// file, whose own `fail` spells it out only when that is needed.
template <class Subject, class Work>
auto naming(const Subject& subject, const Work& work) {
  try {
    return work();
  } catch (const Error& error) {
    if constexpr (requires { subject.fail(""); }) {
      subject.fail("{}", error.what());
    } else {
      fail("{}: {}", subject, error.what());
    }
  }
}

}  // namespace pinhole
