#pragma once

#include <algorithm>
#include <chrono>
#include <limits>

namespace pinhole::bench {

class Stopwatch {
 public:
  double milliseconds() const {
    return std::chrono::duration<double, std::milli>(Clock::now() - start_).count();
  }

 private:
  using Clock = std::chrono::steady_clock;

  Clock::time_point start_ = Clock::now();
};

/// The best of at least `runs` runs, and of as many more as fit in `budget_milliseconds`.
template <class Work>
double best_milliseconds(int runs, const Work& work, double budget_milliseconds = 0) {
  const Stopwatch all;
  double best = std::numeric_limits<double>::infinity();
  for (int run = 0; run < runs || all.milliseconds() < budget_milliseconds; ++run) {
    const Stopwatch one;
    work();
    best = std::min(best, one.milliseconds());
  }
  return best;
}

}  // namespace pinhole::bench
