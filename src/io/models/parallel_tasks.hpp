#pragma once

#include <exception>
#include <vector>

#include "core/parallel.hpp"

namespace pinhole {

/// Runs `task(0)` to `task(count - 1)` in parallel. If some throw, the first of them in that order
/// is reported, so that a file with two faults always gets the same message.
inline void parallel_tasks(std::size_t count, const std::function<void(std::size_t)>& task) {
  std::vector<std::exception_ptr> failures(count);
  parallel_ranges(count, 1, [&](std::size_t index, std::size_t /*end*/) {
    try {
      task(index);
    } catch (...) {
      failures[index] = std::current_exception();
    }
  });
  for (const std::exception_ptr& failure : failures) {
    if (failure) std::rethrow_exception(failure);
  }
}

}  // namespace pinhole
