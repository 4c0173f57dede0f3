#pragma once

#include <chrono>

#include "pinhole/batch.hpp"

namespace pinhole::cli {

/// For `Callbacks::on_progress`: a bar on standard error, with the rate and the time left. It
/// appears once the work has taken a moment, and is wiped when that is over.
class ProgressBar {
 public:
  void operator()(const ProgressReport& progress);

 private:
  using Clock = std::chrono::steady_clock;

  Clock::time_point start_;
  Clock::time_point last_drawn_;
};

}  // namespace pinhole::cli
