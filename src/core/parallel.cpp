#include "core/parallel.hpp"

#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <algorithm>

namespace pinhole {

void spread_ranges(std::size_t count, std::size_t grain, const RangeBody& body) {
  tbb::this_task_arena::isolate([&] {
    tbb::parallel_for(std::size_t{0}, (count + grain - 1) / grain, [&](std::size_t range) {
      body(range * grain, std::min(count, (range + 1) * grain));
    });
  });
}

void with_threads(int threads, const std::function<void()>& work) {
  if (threads == 0) return work();
  tbb::task_arena(threads).execute(work);
}

}  // namespace pinhole
