#include "scene/camera/framing.hpp"

#include <algorithm>
#include <atomic>
#include <deque>
#include <glm/geometric.hpp>

#include "base/portable_math.hpp"
#include "scene/camera/label_room.hpp"
#include "scene/camera/projections.hpp"

namespace pinhole {
namespace {

constexpr double kUnbounded = std::numeric_limits<double>::infinity();
/// How far the contents reach from the image's centre toward its nearest border.
constexpr double kFill = 0.9;
constexpr double kLeastFill = 0.1;
/// The least gap between the eye and the contents, as a share of their diagonal.
constexpr double kClearance = 0.1;

/// The room that keeps a point within `half_size` of the image's centre, where 1 is half its
/// height, is dot(this, point − target). Room is the eye's distance, or half an orthographic view's
/// height. A point is inside a side when offset ≤ half_size · slope · (distance − toward_eye), or
/// when offset ≤ half_size · half_height; solved for the room, each is linear in the point.
glm::dvec3 room_gradient(const Sight& sight, int side, glm::dvec2 half_size) {
  const glm::dvec3 lean = sight.slope ? sight.axes[2] : glm::dvec3(0);
  return lean + toward_side(sight, side) / (half_size[side / 2] * sight.slope.value_or(1));
}

/// Points round the dark part of the contents' shadow on the ground, as labels without text.
std::vector<Label> shadow_outline(const Framing& framing, const glm::dvec3& up) {
  constexpr double kSpread = 0.2;  // Of the contents' height or width, whichever is less.
  constexpr int kPoints = 16;
  const glm::dmat3 axes = look_along(front_for(up), up);
  glm::dvec3 size(0);
  for (int axis = 0; axis < 3; ++axis) {
    size[axis] = glm::dot(glm::abs(axes[axis]), framing.bounds.extent());
  }
  const glm::dvec3 radii = size / 2.0 + kSpread * std::min(size.y, std::max(size.x, size.z));
  const glm::dvec3 middle =
      framing.center() + up * (framing.ground_level - glm::dot(up, framing.center()));
  std::vector<Label> outline(kPoints);
  for (int point = 0; point < kPoints; ++point) {
    const portable::SinCos angle = portable::sincos_degrees(360.0 * point / kPoints);
    outline[point].at = middle + axes * (radii * glm::dvec3(angle.cos, 0, angle.sin));
  }
  return outline;
}

/// All that a framing needs of the contents at one moment, so that they are worked out just once.
struct Measure {
  Moment moment;
  Box bounds = {};
  double depth = -kUnbounded;  ///< The reach toward the ground.
  double overhang = 0;
  Sight sight = {};
  std::array<double, kSides> rooms = {};    ///< The reach along each `room_gradient`.
  std::array<double, kSides> reaches = {};  ///< Toward each side.
  double front = 0;                         ///< Toward the eye.
  LabelRoom labels = {};
};

class Framer {
 public:
  Framer(std::span<const Subject> subjects, const FramingRequest& request)
      : subjects_(subjects), request_(request), pixels_(request.size.width, request.size.height) {
    for (const Subject& subject : subjects) {
      overhang_ =
          std::max(overhang_, sources_.emplace_back(subject).first().overhang(request.pixel_scale));
      moments_.push_back(subject.moments);
    }
  }

  Framing frame() {
    fit();
    if (request_.sight_at && request_.fits_view && crops_a_frame()) {
      for (std::size_t k = 0; k < subjects_.size(); ++k) {
        moments_[k].insert(moments_[k].end(), subjects_[k].frames.begin(),
                           subjects_[k].frames.end());
      }
      fit();
    }
    if (request_.ground_up) lower_ground(-*request_.ground_up);
    return framing_;
  }

 private:
  template <class Take>
  void measure(const Take& take) {
    std::size_t first = 0;
    for (std::size_t k = 0; k < subjects_.size(); first += moments_[k++].size()) {
      sources_[k].visit(moments_[k], [&](std::size_t moment, const Contents& contents) {
        take(contents, measures_[first + moment], moment == 0 || subjects_[k].objects->uses_time());
      });
    }
  }

  void measure_extent(const Contents& contents, Measure& measure) const {
    measure.bounds = contents.bounds();
    measure.overhang = contents.overhang(request_.pixel_scale);
    if (request_.ground_up) measure.depth = contents.reach(-*request_.ground_up);
  }

  void measure_view(const Contents& contents, Measure& measure) const {
    for (int side = 0; side < kSides; ++side) {
      measure.rooms[side] = contents.reach(room_gradient(measure.sight, side, half_size()));
      if (may_move_target_) {
        measure.reaches[side] = contents.reach(toward_side(measure.sight, side));
      }
    }
    measure.front = contents.reach(measure.sight.axes[2]);
    measure.labels = LabelRoom(contents.labels(), measure.sight, request_);
  }

  glm::dvec2 half_size() const {
    return glm::max(kFill - 2 * overhang_ / pixels_, kLeastFill) * pixels_ / pixels_.y;
  }

  void aim() {
    for (Measure& measure : measures_) {
      measure.sight = request_.sight_at(measure.moment, framing_.center());
    }
    const Sight& first = measures_.front().sight;
    may_move_target_ = !first.target && std::ranges::all_of(measures_, [&](const Measure& measure) {
      return measure.sight.axes == first.axes;
    });
  }

  /// The view is measured along with the extent, and again only if that turns out to matter to it.
  void fit() {
    measures_.clear();
    for (const std::vector<Moment>& moments : moments_) {
      for (const Moment moment : moments) measures_.push_back({moment});
    }
    const bool is_aimed = request_.sight_at && !request_.sight_uses_center;
    if (is_aimed) aim();
    measure([&](const Contents& contents, Measure& measure, bool is_new) {
      if (is_new) measure_extent(contents, measure);
      if (is_aimed) measure_view(contents, measure);
    });

    const double assumed_overhang = overhang_;
    framing_ = {.ground_level = kUnbounded};
    for (const Measure& measure : measures_) {
      framing_.bounds.add(measure.bounds);
      framing_.ground_level = std::min(framing_.ground_level, -measure.depth);
      overhang_ = std::max(overhang_, measure.overhang);
    }
    framing_.target = framing_.center();
    if (!request_.sight_at || framing_.bounds.empty()) return;
    if (!is_aimed || overhang_ != assumed_overhang) {
      aim();
      measure([&](const Contents& contents, Measure& measure, bool) {
        measure_view(contents, measure);
      });
    }
    if (may_move_target_) center_as_seen();
    make_room();
  }

  /// For a camera that keeps its direction.
  void center_as_seen() {
    glm::dvec2 high(std::numeric_limits<double>::lowest());
    glm::dvec2 low = -high;
    for (const Measure& measure : measures_) {
      high = glm::max(high, glm::dvec2(measure.reaches[0], measure.reaches[2]));
      low = glm::min(low, -glm::dvec2(measure.reaches[1], measure.reaches[3]));
    }
    const glm::dmat3& axes = measures_.front().sight.axes;
    framing_.target = axes * glm::dvec3((low + high) / 2.0, glm::dot(axes[2], framing_.center()));
  }

  void add_room_for_shadow(const glm::dvec3& up, LabelRoom::Demands& demands) const {
    if (framing_.ground_level == kUnbounded) return;
    const std::vector<Label> outline = shadow_outline(framing_, up);
    for (const Measure& measure : measures_) {
      const Sight& sight = measure.sight;
      if (glm::dot(sight.axes[2], up) <= 0) continue;
      LabelRoom(outline, sight, request_)
          .add_demands(sight, sight.target.value_or(framing_.target), demands);
    }
  }

  void make_room() {
    double need = 0;
    double front = 0;
    LabelRoom::Demands demands;
    for (const Measure& measure : measures_) {
      measure.labels.add_demands(measure.sight, measure.sight.target.value_or(framing_.target),
                                 demands);
    }
    if (request_.ground_up) add_room_for_shadow(*request_.ground_up, demands);
    const bool has_labels = !demands[0].empty();
    for (const Measure& measure : measures_) {
      const Sight& sight = measure.sight;
      const glm::dvec3 target = sight.target.value_or(framing_.target);
      for (int side = 0; side < kSides; ++side) {
        const double room =
            measure.rooms[side] - glm::dot(room_gradient(sight, side, half_size()), target);
        const double spread = half_size()[side / 2] * sight.slope.value_or(1);
        need = std::max(need, room);
        if (has_labels) demands[side].push_back({room * spread, spread});
      }
      front = std::max(front, measure.front - glm::dot(sight.axes[2], target));
    }

    // A single point has no size to go by, nor has a line seen end on.
    const double extent = glm::length(framing_.bounds.extent());
    const double diagonal = extent > 0 ? extent : 1;
    const Sight& first = measures_.front().sight;
    framing_.height = need > diagonal * 1e-9 ? 2 * need : diagonal;
    framing_.distance =
        first.slope ? std::max(need, front + kClearance * diagonal) : front + diagonal;
    if (!has_labels || !request_.fits_view) return;
    const double least = first.slope ? front + kClearance * diagonal : room_for(first);
    const RoomAndShift met = meet_demands(demands, room_for(first), least, may_move_target_);
    (first.slope ? framing_.distance : framing_.height) = first.slope ? met.room : 2 * met.room;
    framing_.target += first.axes * glm::dvec3(met.shift, 0);
  }

  double room_for(const Sight& sight) const {
    return sight.slope ? framing_.distance : framing_.height / 2;
  }

  bool is_cropped(const Contents& contents, Moment moment) const {
    const Sight sight = request_.sight_at(moment, framing_.center());
    const glm::dvec3 target = sight.target.value_or(framing_.target);
    const auto passes = [&](const glm::dvec3& direction, double limit) {
      return contents.reaches_past(direction, limit + glm::dot(direction, target));
    };
    // What a zoom above 1 crops was asked for.
    const glm::dvec2 whole = pixels_ / pixels_.y / std::min(sight.zoom, 1.0);
    for (int side = 0; side < kSides; ++side) {
      if (passes(room_gradient(sight, side, whole), room_for(sight))) return true;
    }
    return request_.places_eye && passes(sight.axes[2], framing_.distance);
  }

  bool crops_a_frame() const {
    std::atomic<bool> crops = false;
    for (std::size_t k = 0; k < subjects_.size(); ++k) {
      const std::vector<Moment>& frames = subjects_[k].frames;
      sources_[k].visit(frames, [&](std::size_t frame, const Contents& contents) {
        if (is_cropped(contents, frames[frame])) crops = true;
      });
    }
    return crops;
  }

  void lower_ground(const glm::dvec3& down) {
    for (std::size_t k = 0; k < subjects_.size(); ++k) {
      if (!subjects_[k].objects->uses_time()) continue;
      std::vector<double> depths(subjects_[k].frames.size());
      sources_[k].visit(subjects_[k].frames, [&](std::size_t frame, const Contents& contents) {
        depths[frame] = contents.reach(down);
      });
      for (const double depth : depths) {
        framing_.ground_level = std::min(framing_.ground_level, -depth);
      }
    }
    if (framing_.ground_level == kUnbounded) framing_.ground_level = 0;
  }

  std::span<const Subject> subjects_;
  const FramingRequest& request_;
  glm::dvec2 pixels_;
  std::deque<ContentsSource> sources_;
  std::vector<std::vector<Moment>> moments_;  ///< For each subject.
  std::vector<Measure> measures_;             ///< For all of those, end to end.
  double overhang_ = 0;
  bool may_move_target_ = false;
  Framing framing_;
};

}  // namespace

Framing fit_framing(std::span<const Subject> subjects, const FramingRequest& request) {
  return Framer(subjects, request).frame();
}

}  // namespace pinhole
