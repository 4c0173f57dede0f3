#include "cli/options/moment_options.hpp"

#include "base/fail.hpp"
#include "cli/options/values.hpp"

namespace pinhole::cli {
namespace {

void refuse_both(const MomentOptions& moment) {
  if (moment.time && moment.frame) fail("give --time or --frame, not both");
}

}  // namespace

Option MomentOptions::time_option() {
  return {"--time", "SECONDS", "The moment to show (default 0)", [this](const std::string& text) {
            time = parse_number(text, -kMaxSeconds, kMaxSeconds);
            refuse_both(*this);
          }};
}

Option MomentOptions::frame_option() {
  return {"--frame", "N", "The frame to show, from 0", [this](const std::string& text) {
            frame = parse_integer(text, 0, kMaxFrames - 1);
            refuse_both(*this);
          }};
}

Moment MomentOptions::moment_of(const PreparedScene& scene) const {
  return frame ? scene.at_frame(*frame) : scene.at_time(time.value_or(0));
}

}  // namespace pinhole::cli
