#include "strokes/dashes.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>

namespace pinhole {
namespace {

/// The least mean length of a dash and its gap, in pixels, that is drawn dash by dash.
constexpr double kFinestPitch = 0.25;

/// How much of a gap the two caps that reach into it cover.
double capped_length(const Stroke& stroke) {
  if (stroke.cap == Cap::butt) return 0;
  return stroke.cap == Cap::square ? stroke.width : stroke.width * (std::numbers::pi / 4);
}

}  // namespace

DashPattern::DashPattern(const Stroke& stroke)
    : start_{0, std::numeric_limits<double>::infinity()} {
  const std::size_t written = stroke.dash.size();
  // A list of odd length is repeated, so that dashes and gaps take turns.
  entries_ = written % 2 == 0 ? written : 2 * written;
  double bare = 0;
  for (std::size_t entry = 0; entry < entries_; ++entry) {
    const double length = stroke.dash[entry % written];
    period_ += length;
    if (entry % 2 == 1) bare += std::max(0.0, length - capped_length(stroke));
  }
  if (period_ == 0) return;
  if (2 * period_ < kFinestPitch * static_cast<double>(entries_)) {
    opacity_ = static_cast<float>(1 - bare / period_);
    return;
  }
  lengths_ = stroke.dash;
  period_ = std::min(period_, std::numeric_limits<double>::max());
  start_ = at(stroke.dash_offset);
}

DashCursor DashPattern::at(double distance) const {
  const double phase = std::fmod(distance, period_);
  return advance({0, lengths_.front()}, phase < 0 ? phase + period_ : phase);
}

DashCursor DashPattern::centred(double distance) const {
  return at(distance + lengths_.front() / 2);
}

double DashPattern::phase(DashCursor cursor) const {
  if (is_solid()) return 0;
  double end = 0;
  for (std::size_t entry = 0; entry <= cursor.entry; ++entry) {
    end += lengths_[entry % lengths_.size()];
  }
  return end - cursor.left;
}

DashCursor DashPattern::next(DashCursor cursor) const {
  const std::size_t entry = cursor.entry + 1 == entries_ ? 0 : cursor.entry + 1;
  return {entry, lengths_[entry < lengths_.size() ? entry : entry - lengths_.size()]};
}

DashCursor DashPattern::advance(DashCursor cursor, double distance) const {
  if (is_solid()) return cursor;
  if (distance > period_) distance = std::fmod(distance, period_);
  // Stopping at zero keeps a dash of no length that lies exactly here.
  while (distance > 0 && distance >= cursor.left) {
    distance -= cursor.left;
    cursor = next(cursor);
  }
  return {cursor.entry, cursor.left - distance};
}

}  // namespace pinhole
