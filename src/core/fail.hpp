#pragma once

#include <fmt/core.h>

#include "pinhole/error.hpp"

namespace pinhole {

template <class... Args>
[[noreturn]] void fail(fmt::format_string<Args...> message, Args&&... args) {
  throw Error(fmt::format(message, std::forward<Args>(args)...));
}

}  // namespace pinhole
