#include "cli/shell/progress.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdio>

#include "os/streams.hpp"

namespace pinhole::cli {

Progress::Progress(std::size_t total, std::string unit, bool quiet)
    : total_(total),
      unit_(std::move(unit)),
      is_enabled_(!quiet && total > 1 && errors_go_to_terminal()) {}

Progress::~Progress() {
  if (last_drawn_ != start_) std::fputs("\r\x1b[K", stderr);
}

void Progress::advance(std::size_t count) {
  constexpr std::size_t kBarLength = 24;
  constexpr std::chrono::milliseconds kInterval{100};
  if (!is_enabled_) return;
  const std::lock_guard lock(mutex_);
  done_ = std::min(done_ + count, total_);
  const Clock::time_point now = Clock::now();
  if (done_ == 0 || now - last_drawn_ < kInterval) return;
  last_drawn_ = now;

  const double rate = done_ / std::chrono::duration<double>(now - start_).count();
  const auto left = static_cast<std::int64_t>((total_ - done_) / rate) + 1;
  // The cursor returns to the start, so that a line printed meanwhile covers the bar.
  const std::string line = fmt::format("\r[{:<{}}] {}/{} {}, {:.1f}/s, {}:{:02} left\x1b[K\r",
                                       std::string(kBarLength * done_ / total_, '='), kBarLength,
                                       done_, total_, unit_, rate, left / 60, left % 60);
  std::fputs(line.c_str(), stderr);
}

}  // namespace pinhole::cli
