#pragma once

#include <functional>
#include <optional>
#include <span>

#include "scene/objects/object_tree.hpp"

// Where to put a camera so that the contents fill the picture.
namespace pinhole {

/// The contents at each of the moments that one framing has to suit.
class Survey {
 public:
  Survey(const ObjectTree& objects, std::vector<Moment> moments);

  const Box& bounds() const { return bounds_; }
  /// The centre of the bounds, or the origin if there is nothing.
  glm::dvec3 center() const { return bounds_.empty() ? glm::dvec3(0) : bounds_.center(); }
  /// How far strokes and points stick out past their vertices, in pixels of the final image.
  double overhang() const { return overhang_; }
  const std::vector<Moment>& moments() const { return moments_; }
  /// Valid until the next call.
  std::span<const Draw> draws_at(Moment moment);

 private:
  const ObjectTree& objects_;
  std::vector<Moment> moments_;
  DrawList list_;
  std::optional<double> listed_time_;
  Box bounds_;
  double overhang_ = 0;
};

/// Times from 0 to `duration`, at most 130, that depend on neither the frame rate nor the frames.
std::vector<double> survey_times(double duration, std::vector<double> key_times,
                                 std::size_t draw_count);

/// The way a camera looks at one moment.
struct Sight {
  glm::dmat3 axes{1};            ///< Its right, up and back in the world.
  glm::dvec3 world_up{0, 1, 0};  ///< Unit.
  std::optional<double> slope;   ///< tan(fov / 2); unset for an orthographic camera.
  std::optional<glm::dvec3> target;
};

struct Framing {
  glm::dvec3 center{0};  ///< Of the contents.
  glm::dvec3 target{0};  ///< For a sight without one of its own.
  double distance = 1;   ///< From the target to the eye.
  double height = 1;     ///< Of an orthographic view.
};

/// One framing that holds the contents at every surveyed moment, in an image of `size`.
Framing fit_framing(Survey& survey, const std::function<Sight(Moment)>& sight_at, Size size);

}  // namespace pinhole
