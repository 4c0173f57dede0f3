#include "options/frame_list.hpp"

#include <algorithm>

#include "base/fail.hpp"
#include "options/option.hpp"
#include "scene/prepared_scene.hpp"

namespace pinhole {

std::vector<std::int64_t> parse_frame_list(std::string_view text) {
  const auto frame = [](std::string_view part) { return parse_integer(part, 0, kMaxFrames - 1); };
  std::vector<std::int64_t> frames;
  for (const std::string_view item : split(text, ',')) {
    if (item.find('-') != std::string_view::npos) {
      fail("expected frames from 0, as in 0..59, 1,5,10..20 or 0..100:5, not '{}'", item);
    }
    const std::size_t dots = item.find("..");
    const std::int64_t first = frame(item.substr(0, dots));
    std::int64_t last = first;
    std::int64_t step = 1;
    if (dots != std::string_view::npos) {
      const std::string_view rest = item.substr(dots + 2);
      const std::size_t colon = rest.find(':');
      last = frame(rest.substr(0, colon));
      if (colon != std::string_view::npos) {
        step = parse_integer(rest.substr(colon + 1), 1, kMaxFrames);
      }
    }
    if (last < first) fail("the range '{}' ends before it starts", item);
    for (std::int64_t next = first; next <= last; next += step) frames.push_back(next);
    if (std::ssize(frames) > kMaxFrames) fail("more than {} frames", kMaxFrames);
  }
  std::ranges::sort(frames);
  frames.erase(std::unique(frames.begin(), frames.end()), frames.end());
  return frames;
}

}  // namespace pinhole
