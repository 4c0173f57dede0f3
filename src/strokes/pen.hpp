#pragma once

#include <optional>

#include "strokes/caps_and_joins.hpp"
#include "strokes/path_follower.hpp"

namespace pinhole {

/// Turns paths into marks, as the HTML standard's "trace a path" does.
class Pen final : public PathFollower {
 public:
  Pen(const StrokeJob& job, const MarkSink& sink);

  void set_dashes(DashCursor cursor) override { cursor_ = cursor; }
  void begin_loop() override { begins_loop_ = true; }
  void draw(const Segment& segment, bool goes_on) override;
  void lift() override;
  void finish() override;
  void draw_head(const std::array<glm::dvec2, 4>& corners, const Ink& ink) override;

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
