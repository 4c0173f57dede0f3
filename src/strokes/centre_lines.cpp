#include "strokes/centre_lines.hpp"

#include <algorithm>
#include <cstdlib>

#include "strokes/stroke_paths.hpp"

namespace pinhole {
namespace {

/// A piece has one colour, so a segment between two is cut where it has changed by this much.
constexpr int kLevelsPerPiece = 6;

/// In pixels. The ends of a shorter piece might round to one point.
constexpr double kLeastLength = 1e-6;

int color_distance(Rgba8 first, Rgba8 second) {
  return std::max({std::abs(first.r - second.r), std::abs(first.g - second.g),
                   std::abs(first.b - second.b), std::abs(first.a - second.a)});
}

class Recorder final : public PathFollower {
 public:
  explicit Recorder(const StrokeJob& job) : job_(job), cursor_(job.dashes.start()) {}

  CentreLines lines;

  void set_dashes(DashCursor cursor) override { cursor_ = cursor; }
  void begin_loop() override { is_whole_loop_ = true; }

  void draw(const Segment& segment, bool goes_on) override {
    const double reach = segment.visible_reach();
    const double from = std::max(segment.begin(), -reach);
    const double to = std::min(segment.end(), reach);
    if (from != segment.begin()) lift();
    if (to - from > kLeastLength) add_pieces(segment, from, to);
    cursor_ = job_.dashes.advance(cursor_, segment.end() - segment.begin());
    if (to != segment.end() || !goes_on) lift();
  }

  void lift() override { is_down_ = is_whole_loop_ = false; }

  void finish() override {
    if (is_down_ && is_whole_loop_) lines.pieces.back().closes = true;
    lift();
  }

  void draw_head(const std::array<glm::dvec2, 4>& corners, const Ink& ink) override {
    lines.heads.push_back({corners, ink.depth, ink.depth_per_pixel, ink.color});
  }

 private:
  void add_pieces(const Segment& segment, double from, double to) {
    const Ink first = segment.ink_at(from);
    const Ink last = segment.ink_at(to);
    const int count = 1 + std::min(color_distance(first.color, last.color) / kLevelsPerPiece,
                                   static_cast<int>((to - from) / 2));
    glm::dvec3 start(first.origin, first.depth);
    const double step = (to - from) / count;
    for (int k = 0; k < count; ++k) {
      const double place = from + k * step;
      const Ink stop = k + 1 == count ? last : segment.ink_at(place + step);
      const double phase = job_.dashes.phase(job_.dashes.advance(cursor_, place - segment.begin()));
      lines.pieces.push_back({start, glm::dvec3(stop.origin, stop.depth), phase,
                              segment.ink_at(place + step / 2).color, is_down_, false});
      start = lines.pieces.back().to;
      is_down_ = true;
    }
  }

  const StrokeJob& job_;
  DashCursor cursor_;
  bool is_down_ = false;
  bool is_whole_loop_ = false;
};

}  // namespace

CentreLines centre_lines(const DrawList& list, const Draw& draw, const Stroke& stroke,
                         const ClipRows<float>& clip_from_mesh) {
  if (stroke.width <= 0) return {};
  const StrokeJob whole = stroke_job(list, draw, stroke, clip_from_mesh);
  Recorder recorder(whole);
  for_each_set_of_paths(whole, *draw.mesh, [&](const StrokeJob& job, const auto& paths) {
    Tracer tracer(job, recorder);
    for (std::size_t path = 0; path < paths.size(); ++path) paths.trace(path, tracer);
  });
  return std::move(recorder.lines);
}

}  // namespace pinhole
