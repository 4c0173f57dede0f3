#include "raster/shadows/shadows.hpp"

#include <algorithm>
#include <cmath>
#include <glm/matrix.hpp>
#include <mutex>
#include <numbers>
#include <utility>

#include "base/parallel.hpp"
#include "base/portable_math.hpp"
#include "raster/physical/shade_physical.hpp"
#include "raster/shadows/light_view.hpp"
#include "raster/shadows/sky_grid.hpp"

namespace pinhole {
namespace {

bool sky_shades_objects(const DrawList& list) {
  return list.lighting.occlusion && list.lighting.surroundings &&
         std::ranges::any_of(list.draws, [](const Draw& draw) {
           return draw.surface.shading == Shading::physical && draw.fill && has_faces(draw);
         });
}

/// Lights reach the world by way of the camera, which leaves them a rounding error that changes as
/// it moves. Without that error, their maps can be kept.
glm::dvec3 snapped(const glm::dvec3& vector, double size) {
  const double step = size / 4096;
  return glm::round(vector / step) * step;
}

LightView from_afar(const glm::dvec3& way, int side, float spread, int ratio) {
  const glm::dvec3 back = glm::normalize(snapped(glm::normalize(way), 1));
  return {{back, 0}, back, 0, side, spread, ratio};
}

/// One view if the lamp stands clear of the casters, and otherwise the six sides of a cube.
void add_lamp_views(const Lighting::Lamp& lamp, const glm::dmat4& world_from_light,
                    const Box& bounds, int side, std::vector<LightView>& views) {
  // The standard deviation of a disc is half its radius.
  const auto spread = static_cast<float>(portable::sincos_degrees(lamp.softness / 2).sin / 2);
  if (!lamp.is_positional) {
    views.push_back(from_afar(world_from_light * glm::dvec4(lamp.vector, 0), side, spread, 2));
    return;
  }
  const double radius = glm::length(bounds.extent()) / 2;
  const glm::dvec3 place = world_from_light * glm::dvec4(lamp.vector, 1);
  const glm::dvec3 offset = snapped(place - bounds.center(), radius);
  const glm::dvec4 light(bounds.center() + offset, 1);
  const double distance = glm::length(offset);
  if (distance > 1.25 * radius) {
    const double slope = radius / std::sqrt(distance * distance - radius * radius);
    views.push_back({light, offset / distance, slope, side, spread});
    return;
  }
  // A side's own axes are turned, so it must reach the corners of its square: √2, and a margin.
  constexpr double kCubeSlope = 1.5;
  for (int face = 0; face < 6; ++face) {
    glm::dvec3 back(0);
    back[face / 2] = face % 2 == 0 ? 1 : -1;
    views.push_back({light, back, kCubeSlope, side, spread});
  }
}

/// The square of the floor that the sky's shadow falls in, as its two sides and its corner.
glm::dmat3 ground_square(const Casters& casters, const glm::dvec3& up, double level) {
  const glm::dmat3 axes = axes_round(up);
  const glm::dvec3 center = casters.bounds().center();
  const glm::dvec3 foot = center + up * (level - glm::dot(up, center));
  double radius = 0;
  double height = 0;
  for (const glm::dvec3& point : casters.outline()) {
    const glm::dvec3 local = (point - foot) * axes;
    radius = std::max(radius, glm::length(glm::dvec2(local)));
    height = std::max(height, local.z);
  }
  const double half = 1.25 * radius + 0.3 * height;
  return {axes[0] * (2 * half), axes[1] * (2 * half), foot - (axes[0] + axes[1]) * half};
}

/// Unset if the floor is seen from below or edge on.
std::optional<Ground> place_ground(const DrawList& list, const glm::dmat3& square,
                                   const glm::dvec3& up) {
  const glm::dmat3x4 world(glm::dvec4(square[0], 0), glm::dvec4(square[1], 0),
                           glm::dvec4(square[2], 1));
  const glm::dmat3x4 clip = list.view.clip_from_view * list.view.view_from_world * world;
  glm::dmat3 screen_from_ground;
  for (int k = 0; k < 3; ++k) {
    screen_from_ground[k] = {(clip[k].w + clip[k].x) * list.size.width / 2,
                             (clip[k].w - clip[k].y) * list.size.height / 2, clip[k].w};
  }
  // Seen from above, its axes run counter-clockwise, which the y-flip turns round.
  const double scale =
      1 / std::max(std::abs(clip[2].w), std::abs(clip[0].w + clip[1].w + clip[2].w));
  screen_from_ground *= scale;
  const double mirror = glm::determinant(list.lighting.light_from_world);
  if (!(glm::determinant(screen_from_ground) * mirror < -1e-3)) return std::nullopt;
  const glm::dmat4& light_from_world = list.lighting.light_from_world;
  return Ground{.ground_from_screen = glm::inverse(screen_from_ground),
                .light_from_ground = glm::dmat3(light_from_world * world),
                .up = glm::normalize(glm::dmat3(light_from_world) * up),
                .fade_per_pixel = list.lighting.ground_fades_at_border
                                      ? 9.0F / std::min(list.size.width, list.size.height)
                                      : 0,
                .picture = list.size};
}

}  // namespace

class Shadows::Memory {
 public:
  explicit Memory(Simd simd) : simd_(simd) {}

  const ShadowViews* cast(const DrawList& list, bool shades_objects, Tiler& tiler) {
    const Lighting& lighting = list.lighting;
    if (!casters_.take(list)) painted_.clear();
    if (casters_.empty()) return nullptr;
    const glm::dmat4 world_from_light = glm::inverse(lighting.light_from_world);
    const int pixels = std::max(list.size.width, list.size.height);
    const int sky_side = std::clamp(static_cast<int>(4.7 * std::sqrt(pixels)), 48, 384);
    const double sky_texel = 0.8 * glm::length(casters_.bounds().extent()) / sky_side;

    views_ = {};
    if (shades_objects) {
      views_.sky_grid = &sky_grid_;
      sky_grid_.reach = static_cast<float>(sky_texel);
      grid_maker_.place_points(list, sky_side * 8 / 5, tiler, sky_grid_);
    }
    if (lighting.ground_up) {
      const glm::dvec3& up = *lighting.ground_up;
      views_.ground = place_ground(list, ground_square(casters_, up, lighting.ground_level), up);
    }
    const std::vector<SkyPatch> patches = wanted_patches(lighting);
    if (!patches.empty()) casters_.make_dots(sky_texel * Dots::kSpacing);
    std::vector<LightView> wanted;
    wanted.reserve(patches.size());
    for (const SkyPatch& patch : patches) {
      // A little more than its own spread, so that neighbouring patches' shadows run together.
      wanted.push_back(from_afar(world_from_light * glm::dvec4(patch.direction, 0), sky_side,
                                 1.3F * patch.spread, 3));
      wanted.back().least_texel = sky_texel;
    }
    std::vector<std::size_t> lamp_ends;
    for (const Lighting::Lamp& lamp : lighting.lamps) {
      if (lamp.casts_shadow) {
        add_lamp_views(lamp, world_from_light, casters_.bounds(), std::clamp(pixels, 512, 1536),
                       wanted);
      }
      lamp_ends.push_back(wanted.size());
    }
    paint(std::move(wanted));

    std::size_t next = 0;
    for (const SkyPatch& patch : patches) {
      views_.sky.push_back({patch, {maps_[next++], world_from_light}});
    }
    for (const std::size_t end : lamp_ends) {
      std::vector<ShadowView>& sides = views_.lamps.emplace_back();
      while (next < end) sides.emplace_back(maps_[next++], world_from_light);
    }
    if (shades_objects) {
      measure_sky_grid(simd_, views_.sky, sky_grid_);
      // Last, since it waits for the textures.
      views_.mean_albedo = mean_albedo(list.draws);
    }
    if (views_.ground) light_ground(lighting, sky_side, *views_.ground);
    return &views_;
  }

 private:
  /// In light space. A ground without an environment is shaded by the studio.
  std::vector<SkyPatch> wanted_patches(const Lighting& lighting) const {
    if (views_.sky_grid == nullptr && !views_.ground) return {};
    const Lighting::Surroundings sky = lighting.surroundings
                                           ? *lighting.surroundings
                                           : Lighting::Surroundings{studio_environment(), 0.3F};
    const glm::dmat3 light_from_environment = glm::inverse(sky.environment_from_light);
    std::vector<SkyPatch> patches = sky.environment->data().patches;
    for (SkyPatch& patch : patches) {
      patch.direction = glm::normalize(light_from_environment * glm::dvec3(patch.direction));
      patch.power *= sky.intensity;
    }
    if (views_.ground && views_.sky_grid == nullptr) {
      const glm::vec3 up = views_.ground->up;
      std::erase_if(patches,
                    [&](const SkyPatch& patch) { return glm::dot(patch.direction, up) <= 0; });
    }
    return patches;
  }

  void paint(std::vector<LightView> wanted) {
    const std::vector<LightView> before = std::exchange(painted_, {});
    maps_.resize(wanted.size());
    parallel_tasks(wanted.size(), [&](std::size_t k) {
      if (k < before.size() && before[k] == wanted[k]) return;
      std::unique_ptr<ShadowPainter> painter = take_painter();
      painter->paint(casters_, wanted[k], maps_[k]);
      const std::lock_guard lock(idle_mutex_);
      idle_.push_back(std::move(painter));
    });
    painted_ = std::move(wanted);
  }

  std::unique_ptr<ShadowPainter> take_painter() {
    const std::lock_guard lock(idle_mutex_);
    if (idle_.empty()) return std::make_unique<ShadowPainter>(simd_);
    std::unique_ptr<ShadowPainter> painter = std::move(idle_.back());
    idle_.pop_back();
    return painter;
  }

  void light_ground(const Lighting& lighting, int side, Ground& ground) const {
    ground.sky_light = luminance(lighting.physical_ambient);
    for (const SkyShadow& shadow : views_.sky) {
      const float cosine = std::max(glm::dot(shadow.patch.direction, ground.up), 0.0F);
      ground.sky_light += shadow.patch.power * cosine / std::numbers::pi_v<float>;
    }
    shade_ground(simd_, views_.sky, side * 3 / 2, ground);
  }

  Simd simd_;
  Casters casters_;
  std::vector<LightView> painted_;  ///< What each of the maps shows.
  std::vector<ShadowMap> maps_;
  SkyGridMaker grid_maker_;
  SkyGrid sky_grid_{};
  ShadowViews views_;
  std::mutex idle_mutex_;
  std::vector<std::unique_ptr<ShadowPainter>> idle_;
};

Shadows::Shadows(Simd simd) : simd_(simd) {}

Shadows::~Shadows() = default;

const ShadowViews* Shadows::cast(const DrawList& list, Tiler& tiler) {
  const bool shades_objects = sky_shades_objects(list);
  if (!shades_objects && !list.lighting.ground_up &&
      std::ranges::none_of(list.lighting.lamps, &Lighting::Lamp::casts_shadow)) {
    return nullptr;
  }
  if (!memory_) memory_ = std::make_unique<Memory>(simd_);
  return memory_->cast(list, shades_objects, tiler);
}

}  // namespace pinhole
