#pragma once

#include <functional>
#include <optional>
#include <span>

#include "scene/camera/contents.hpp"

// Where to put a camera so that the contents fill the picture.
namespace pinhole {

/// The way a camera looks at one moment.
struct Sight {
  glm::dmat3 axes{1};            ///< Its right, up and back in the world.
  glm::dvec3 world_up{0, 1, 0};  ///< Unit.
  std::optional<double> slope;   ///< tan(fov / 2); unset for an orthographic camera.
  std::optional<glm::dvec3> target;
  double zoom = 1;
};

struct FramingRequest {
  Size size;  ///< Of the final image.
  double pixel_scale = 1;
  /// Given the centre of the contents. Unset if the camera needs no more than that centre.
  std::function<Sight(Moment, const glm::dvec3& center)> sight_at = {};
  bool sight_uses_center = false;
  bool places_eye = true;  ///< Whether the framing's `distance` is used.
  bool fits_view = true;   ///< Whether the framing decides how much is seen.
  std::optional<glm::dvec3> ground_up = {};
};

struct Framing {
  Box bounds;               ///< Of the contents.
  double ground_level = 0;  ///< Their lowest along `ground_up`.
  glm::dvec3 target{0};     ///< For a sight without one of its own.
  double distance = 1;      ///< From the target to the eye.
  double height = 1;        ///< Of an orthographic view.

  glm::dvec3 center() const { return bounds.empty() ? glm::dvec3(0) : bounds.center(); }
};

/// One framing that holds each subject at all of its moments, and crops none of its frames.
Framing fit_framing(std::span<const Subject> subjects, const FramingRequest& request);

}  // namespace pinhole
