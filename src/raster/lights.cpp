#include "raster/lights.hpp"

#include <algorithm>
#include <glm/matrix.hpp>

#include "base/portable_math.hpp"
#include "pipeline/clip_matrix.hpp"

namespace pinhole {
namespace {

Lamp settled(const Lighting::Lamp& given) {
  Lamp lamp{given.vector, given.radiance, given.is_positional};
  if (given.softness > 0) {
    lamp.half_angle = static_cast<float>(portable::sincos_degrees(given.softness / 2).sin);
  }
  lamp.falls_off = given.falls_off && given.is_positional;
  lamp.inverse_range = static_cast<float>(1 / given.range);
  if (given.spot) {
    const double scale = 1 / std::max(given.spot->inner_cosine - given.spot->outer_cosine, 1e-3);
    lamp.spot_axis = given.spot->axis;
    lamp.spot_scale = static_cast<float>(scale);
    lamp.spot_offset = static_cast<float>(-given.spot->outer_cosine * scale);
  }
  return lamp;
}

}  // namespace

ShadowView::ShadowView(const ShadowMap& shadow_map, const glm::dmat4& world_from_light)
    : map(&shadow_map), rows(), texel_size(static_cast<float>(shadow_map.texel_size)) {
  const glm::mat4 m(shadow_map.map_from_world * world_from_light);
  for (int row = 0; row < 4; ++row) rows[row] = matrix_row(m, row);
  has_eye = glm::dvec3(glm::transpose(shadow_map.map_from_world)[3]) != glm::dvec3(0);
}

void Lights::settle(const Lighting& lighting, const ShadowViews* shadow_views) {
  shadows = shadow_views;
  ambient = lighting.ambient;
  mean_light = lighting.physical_ambient;
  lamps.clear();
  physical_lamps.clear();
  shadowing_lamps.clear();
  for (std::size_t index = 0; index < lighting.lamps.size(); ++index) {
    const Lighting::Lamp& given = lighting.lamps[index];
    Lamp lamp = settled(given);
    if (shadows != nullptr) lamp.shadows = shadows->lamps[index];
    if (given.lights_plain) lamps.push_back(lamp);
    if (given.lights_physical) physical_lamps.push_back(lamp);
    if (!lamp.shadows.empty()) shadowing_lamps.push_back(lamp);
    // A ball takes a lamp's light on a quarter of its area.
    if (given.lights_physical && !lamp.falls_off) mean_light += lamp.radiance / 4.0F;
  }

  environment = nullptr;
  if (!lighting.surroundings) return;
  const Lighting::Surroundings& surroundings = *lighting.surroundings;
  environment = &surroundings.environment->data();
  environment_intensity = surroundings.intensity;
  const glm::dmat3 rows = glm::transpose(surroundings.environment_from_light);
  environment_rows = {rows[0], rows[1], rows[2]};
  mean_light += environment->mean * environment_intensity;
  if (surroundings.lights_plain) ambient += environment->mean * environment_intensity;
}

}  // namespace pinhole
