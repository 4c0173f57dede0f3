#pragma once

#include <cstddef>
#include <span>

#include "pipeline/draw_list.hpp"

namespace pinhole {

/// A place in a dash pattern. Even entries are dashes and odd ones gaps.
struct DashCursor {
  std::size_t entry;
  double left;  ///< Pixels to the end of the entry.

  bool is_dash() const { return entry % 2 == 0; }
};

/// A stroke's dashes, by the HTML standard's rules. A solid line is one endless dash.
class DashPattern {
 public:
  explicit DashPattern(const Stroke& stroke);

  bool is_solid() const { return lengths_.empty(); }
  /// Dashes too fine to see become a solid line that is as faint as their mean coverage.
  float opacity() const { return opacity_; }

  double period() const { return period_; }

  DashCursor start() const { return start_; }
  /// At a signed distance from the middle of the first dash.
  DashCursor centred(double distance) const;
  /// How far into the pattern a cursor is.
  double phase(DashCursor cursor) const;
  DashCursor next(DashCursor cursor) const;
  /// Takes no longer for a large distance than for one period.
  DashCursor advance(DashCursor cursor, double distance) const;

 private:
  DashCursor at(double distance) const;

  std::span<const double> lengths_;
  std::size_t entries_ = 0;
  double period_ = 0;
  float opacity_ = 1;
  DashCursor start_;
};

}  // namespace pinhole
