#pragma once

#include <array>

#include "strokes/segment.hpp"

namespace pinhole {

/// What a Tracer leads along paths on the screen, a segment at a time.
class PathFollower {
 public:
  virtual void set_dashes(DashCursor cursor) = 0;
  /// The next segment is the first of a closed path.
  virtual void begin_loop() = 0;
  /// Joins the segment to the one before, unless the pen was lifted. `goes_on` says that another
  /// will follow it.
  virtual void draw(const Segment& segment, bool goes_on) = 0;
  /// Ends the run of segments with a cap.
  virtual void lift() = 0;
  /// Ends the path: with a join if it has come back to the start of a loop, else with caps.
  virtual void finish() = 0;
  /// The corners are the tip, a barb, the notch and the other barb.
  virtual void draw_head(const std::array<glm::dvec2, 4>& corners, const Ink& ink) = 0;

 protected:
  ~PathFollower() = default;
};

}  // namespace pinhole
