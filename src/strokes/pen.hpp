#pragma once

#include <optional>

#include "strokes/caps_and_joins.hpp"
#include "strokes/segment.hpp"

namespace pinhole {

/// Strokes paths on the screen, a segment at a time, as the HTML standard's "trace a path" does.
class Pen {
 public:
  explicit Pen(const StrokeJob& job);

  /// Starts the dash pattern afresh.
  void restart_dashes() { cursor_ = job_.dashes.start(); }
  void set_dashes(DashCursor cursor) { cursor_ = cursor; }
  /// The next segment is the first of a closed path.
  void begin_loop() { begins_loop_ = true; }
  /// Joins the segment to the one before, unless the pen was lifted. `goes_on` says that another
  /// will follow it.
  void draw(const Segment& segment, bool goes_on);
  /// Ends the run of segments with a cap.
  void lift();
  /// Ends the path: with a join if it has come back to the start of a loop, else with caps.
  void finish();

  MarkWriter& marks() { return marks_; }

 private:
  void draw_dashes(const Segment& segment, double from, double to, double overlap_before,
                   double overlap_after);
  void cap(const Segment& segment, double place, double outward);

  const StrokeJob& job_;
  /// The caps on either side close a gap up to this long, so it need not be drawn as one.
  double closed_gap_;
  DashCursor cursor_;
  bool begins_loop_ = false;
  std::optional<LooseEnd> loop_start_;
  std::optional<LooseEnd> tip_;
  MarkWriter marks_;
};

}  // namespace pinhole
