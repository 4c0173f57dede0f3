#pragma once

#include <array>
#include <glm/mat3x3.hpp>
#include <optional>
#include <span>
#include <vector>

#include "light/environment_data.hpp"
#include "light/shadow_map.hpp"
#include "pipeline/lighting.hpp"

// A frame's lights in the numbers that the kernels use, in light space.
namespace pinhole {

/// A shadow map as seen from light space.
struct ShadowView {
  ShadowView(const ShadowMap& shadow_map, const glm::dmat4& world_from_light);

  const ShadowMap* map;
  std::array<std::array<float, 4>, 4> rows;  ///< To the map's x, y, z and w.
  float texel_size;
  bool has_eye;  ///< Otherwise w is 1.
};

struct Lamp {
  glm::vec3 vector;
  glm::vec3 radiance;
  bool is_positional;
  std::span<const ShadowView> shadows = {};  ///< One, or the six sides of a cube, or none.
  float half_angle = 0;                      ///< As a slope.
  bool falls_off = false;
  float inverse_range = 0;
  /// A spot's strength is the square of cosine · scale + offset, held within 0 and 1.
  glm::vec3 spot_axis{0};
  float spot_scale = 0;
  float spot_offset = 1;
};

/// A patch of the environment, with what stands between it and the scene.
struct SkyShadow {
  SkyPatch patch;
  ShadowView view;
};

/// A point of a surface, with the shares of SkyVisibility in the halves of two words.
struct SkyPoint {
  static constexpr float kWhole = 1 << 15;

  glm::vec3 position;
  std::int32_t diffuse_open;
  glm::vec3 normal;  ///< Unit, or zero for no point.
  std::int32_t mirror_rough;
};

/// The surface points that a small copy of the picture shows. The sky's shadows are soft, so
/// reading their many maps at these points does for most pixels of the real one.
struct SkyGrid {
  Size size;
  glm::vec2 per_pixel;
  bool has_eye;
  float reach;  ///< Points count as on one surface unless a step this high lies between them.
  Buffer<SkyPoint> points;
};

/// The unseen floor. Its own coordinates run from 0 to 1 over the part that the sky shades.
struct Ground {
  glm::mat3 ground_from_screen;  ///< Homogeneous, with z above 0 in front of the eye.
  glm::mat3 light_from_ground;   ///< From (u, v, 1).
  glm::vec3 up;
  /// With a fade toward the border: how much it rises a pixel, and the picture's size.
  float fade_per_pixel = 0;
  Size picture;
  float sky_light = 0;    ///< The luminance that the sky gives it where nothing is in the way.
  LightLevels sky_shade;  ///< In x, the share of that which is kept from it.
};

/// What lies behind glass that bends or blurs it, as PixelLight has it, at ever half the size.
struct BehindGlass {
  LightLevels physical;
  LightLevels plain;
};

/// The shadows of one draw list.
struct ShadowViews {
  std::vector<std::vector<ShadowView>> lamps;  ///< For each of Lighting::lamps, or empty.
  std::vector<SkyShadow> sky;
  const SkyGrid* sky_grid = nullptr;  ///< Null unless the sky shades objects.
  glm::vec3 mean_albedo{0};           ///< Of the casters.
  std::optional<Ground> ground;
};

struct Lights {
  void settle(const Lighting& lighting, const ShadowViews* shadow_views);

  const SkyGrid* sky_grid() const { return shadows != nullptr ? shadows->sky_grid : nullptr; }

  glm::vec3 ambient{0};
  std::vector<Lamp> lamps;  ///< Those of `flat` and `smooth` surfaces.
  std::vector<Lamp> physical_lamps;
  std::vector<Lamp> shadowing_lamps;

  const Environment::Data* environment = nullptr;
  float environment_intensity = 0;
  std::array<glm::vec3, 3> environment_rows{};  ///< To its own axes.
  /// The mean light on a surface that nothing shades: what its neighbours have to reflect.
  glm::vec3 mean_light{0};
  const ShadowViews* shadows = nullptr;
};

}  // namespace pinhole
