#include "cli/shell/progress.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <string>

#include "os/streams.hpp"

namespace pinhole::cli {

void ProgressBar::operator()(const ProgressReport& progress) {
  constexpr std::size_t kBarLength = 24;
  constexpr std::chrono::milliseconds kInterval{100};
  const Clock::time_point now = Clock::now();
  if (progress.is_over && last_drawn_ != start_) write_standard_error("\r\x1b[K");
  if (progress.is_over || progress.done == 0) start_ = last_drawn_ = now;
  if (progress.total <= 1 || now - last_drawn_ < kInterval) return;
  last_drawn_ = now;

  const std::size_t done = std::min(progress.done, progress.total);
  const double rate = done / std::chrono::duration<double>(now - start_).count();
  const auto left = static_cast<std::int64_t>((progress.total - done) / rate) + 1;
  // The cursor returns to the start, so that a line printed meanwhile covers the bar.
  write_standard_error(fmt::format("\r[{:<{}}] {}/{} {}, {:.1f}/s, {}:{:02} left\x1b[K\r",
                                   std::string(kBarLength * done / progress.total, '='), kBarLength,
                                   done, progress.total, progress.unit, rate, left / 60,
                                   left % 60));
}

}  // namespace pinhole::cli
