#pragma once

#include <glm/mat3x3.hpp>
#include <glm/mat4x4.hpp>
#include <limits>
#include <memory>
#include <optional>
#include <vector>

#include "pinhole/environment.hpp"
#include "pinhole/style.hpp"
#include "pinhole/texture.hpp"

namespace pinhole {

/// Light space is the camera's: +x right, +y up and +z toward the viewer.
struct Lighting {
  /// A radiance of 1 makes a white matte surface that faces the lamp white.
  struct Lamp {
    /// The cone of a spot light: full within the inner one, and dark outside the outer one.
    struct Spot {
      glm::dvec3 axis{0, 0, -1};  ///< Unit: the way that it shines.
      double inner_cosine = 1;
      double outer_cosine = 0;
    };

    glm::dvec3 vector{0, 0, 1};  ///< Its position, or the unit direction toward it.
    bool is_positional = false;
    glm::vec3 radiance{1};  ///< Linear colour times intensity.
    bool casts_shadow = false;
    double softness = 0;          ///< Degrees across the lamp.
    bool lights_plain = true;     ///< Whether it reaches `flat` and `smooth` surfaces.
    bool lights_physical = true;  ///< The default lamps do not: the studio stands in for them.
    // A model's own lamps, which reach only physical surfaces.
    bool falls_off = false;  ///< With the square of the distance; `radiance` is at one unit.
    double range = std::numeric_limits<double>::infinity();
    std::optional<Spot> spot = {};
  };

  /// Light from all round.
  struct Surroundings {
    EnvironmentPtr environment;  ///< Never null.
    float intensity = 1;
    glm::dmat3 environment_from_light{1};
    /// Whether its mean adds to the ambient light of `flat` and `smooth` surfaces.
    bool lights_plain = true;
  };

  glm::dmat4 light_from_world{1};
  glm::vec3 ambient{0};  ///< Linear, on `flat` and `smooth` surfaces.
  std::vector<Lamp> lamps;

  glm::vec3 physical_ambient{0};
  std::optional<Surroundings> surroundings = {};
  bool occlusion = true;
  /// The world's unit up, if an unseen floor under the draws shows their shadow.
  std::optional<glm::dvec3> ground_up = {};
  /// How high that floor is along `ground_up`. It stays put through an animation.
  double ground_level = 0;
  /// Whether the sky's shadow on it fades out before the border of the picture, which holds all.
  bool ground_fades_at_border = false;
  ToneMap tone_map = ToneMap::neutral;
  float exposure = 1;
  /// The surroundings take the background colour's place.
  bool shows_environment = false;
  /// If set, a picture that fills the frame takes its place, cropped to keep its shape.
  std::shared_ptr<const Texture> backdrop = {};
};

}  // namespace pinhole
