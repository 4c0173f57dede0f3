#include "strokes/pen.hpp"

#include <algorithm>
#include <cmath>

namespace pinhole {
namespace {

LooseEnd loose_end(const Segment& segment, double place, double outward) {
  return {segment.ink_at(place), segment.direction() * outward};
}

double closed_gap(const Stroke& stroke) {
  if (stroke.cap == Cap::butt) return 0;
  if (stroke.cap == Cap::square) return stroke.width;
  // Two round caps a gap g apart leave a notch g² / 4·width deep.
  return std::min(stroke.width / 2, std::sqrt(4 * stroke.width * kArcTolerance));
}

}  // namespace

Pen::Pen(const StrokeJob& job, const MarkSink& sink)
    : job_(job),
      closed_gap_(closed_gap(job.stroke)),
      cursor_(job.dashes.start()),
      marks_(job.size, sink) {}

void Pen::draw(const Segment& segment, bool goes_on) {
  const double overlap_before = tip_ || begins_loop_ ? kSeamOverlap : 0;
  if (tip_) {
    add_join(job_.stroke, *tip_, -segment.direction(), marks_);
  } else if (cursor_.is_dash() && begins_loop_) {
    loop_start_ = loose_end(segment, segment.begin(), -1);
  } else if (cursor_.is_dash()) {
    cap(segment, segment.begin(), -1);
  }
  tip_.reset();
  begins_loop_ = false;

  const double reach = segment.visible_reach();
  const double from = std::max(segment.begin(), -reach);
  const double to = std::min(segment.end(), reach);
  if (from <= to) {
    cursor_ = job_.dashes.advance(cursor_, from - segment.begin());
    draw_dashes(segment, from, to, overlap_before, goes_on ? kSeamOverlap : 0);
    cursor_ = job_.dashes.advance(cursor_, segment.end() - to);
  } else {
    cursor_ = job_.dashes.advance(cursor_, segment.end() - segment.begin());
  }

  if (!cursor_.is_dash()) return;
  const bool dash_ends_here = cursor_.left <= 0;
  if (goes_on && !dash_ends_here) {
    tip_ = loose_end(segment, segment.end(), 1);
  } else {
    cap(segment, segment.end(), 1);
  }
  if (dash_ends_here) cursor_ = job_.dashes.next(cursor_);
}

void Pen::draw_dashes(const Segment& segment, double from, double to, double overlap_before,
                      double overlap_after) {
  double dash_start = from - overlap_before;
  double place = from;
  bool start_is_capped = false;
  while (place + cursor_.left < to) {
    place += cursor_.left;
    cursor_ = job_.dashes.next(cursor_);
    if (cursor_.is_dash()) {
      dash_start = place;
      start_is_capped = true;
      cap(segment, place, -1);
      continue;
    }
    // Two dashes merge only between caps, as the caps that they lose might stick out past a vertex.
    const DashCursor following = job_.dashes.next(cursor_);
    if (start_is_capped && cursor_.left <= closed_gap_ &&
        place + cursor_.left + following.left < to) {
      place += cursor_.left;
      cursor_ = following;
    } else {
      segment.add_rectangles(dash_start, place, marks_);
      cap(segment, place, 1);
    }
  }
  cursor_.left = std::max(0.0, cursor_.left - (to - place));
  if (cursor_.is_dash()) segment.add_rectangles(dash_start, to + overlap_after, marks_);
}

void Pen::cap(const Segment& segment, double place, double outward) {
  if (job_.stroke.cap == Cap::butt) return;
  add_cap(job_.stroke, loose_end(segment, place, outward), marks_);
}

void Pen::draw_head(const std::array<glm::dvec2, 4>& corners, const Ink& ink) {
  marks_.add_quad({corners[0], corners[1], corners[2], corners[2]}, ink);
  marks_.add_quad({corners[0], corners[2], corners[3], corners[3]}, ink);
}

void Pen::lift() {
  if (tip_) add_cap(job_.stroke, *tip_, marks_);
  tip_.reset();
  begins_loop_ = false;
}

void Pen::finish() {
  if (tip_ && loop_start_) {
    add_join(job_.stroke, *tip_, loop_start_->outward, marks_);
    tip_.reset();
  } else if (loop_start_) {
    add_cap(job_.stroke, *loop_start_, marks_);
  }
  loop_start_.reset();
  lift();
}

}  // namespace pinhole
