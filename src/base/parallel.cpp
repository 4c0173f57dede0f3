#include "base/parallel.hpp"

#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <atomic>
#include <exception>

namespace pinhole {

void spread_ranges(std::size_t count, std::size_t grain, const RangeBody& body) {
  tbb::this_task_arena::isolate([&] {
    tbb::parallel_for(std::size_t{0}, (count + grain - 1) / grain, [&](std::size_t range) {
      body(range * grain, std::min(count, (range + 1) * grain));
    });
  });
}

void parallel_tasks(std::size_t count, const std::function<void(std::size_t)>& task) {
  std::vector<std::exception_ptr> failures(count);
  std::atomic<std::size_t> next = 0;
  parallel_ranges(count, 1, [&](std::size_t /*begin*/, std::size_t /*end*/) {
    const std::size_t index = next++;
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

void with_threads(int threads, const std::function<void()>& work) {
  if (threads == 0) return work();
  tbb::task_arena(threads).execute(work);
}

}  // namespace pinhole
