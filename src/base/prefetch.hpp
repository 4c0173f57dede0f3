#pragma once

#include <cstddef>

namespace pinhole {

/// Asks for the cache lines of something that is about to be used.
template <class T>
[[gnu::always_inline]] inline void prefetch_whole(const T& object) {
  constexpr std::size_t kLineBytes = 64;
  for (std::size_t byte = 0; byte < sizeof object; byte += kLineBytes) {
    __builtin_prefetch(reinterpret_cast<const char*>(&object) + byte);
  }
}

}  // namespace pinhole
