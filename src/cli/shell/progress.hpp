#pragma once

#include <chrono>
#include <cstddef>
#include <mutex>
#include <string>

namespace pinhole::cli {

/// A bar with the rate and the time left, on standard error if that is a terminal. It appears once
/// the work has taken a moment, and is wiped when destroyed.
class Progress {
 public:
  /// `unit` is a plural, such as "frames".
  Progress(std::size_t total, std::string unit, bool quiet);
  ~Progress();

  /// Safe to call from several threads.
  void advance(std::size_t count = 1);

 private:
  using Clock = std::chrono::steady_clock;

  std::size_t total_;
  std::string unit_;
  bool is_enabled_;
  Clock::time_point start_ = Clock::now();
  Clock::time_point last_drawn_ = start_;
  std::size_t done_ = 0;
  std::mutex mutex_;
};

}  // namespace pinhole::cli
