#include "golden/record/fixtures.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <glm/geometric.hpp>

namespace pinhole {
namespace {

std::vector<double> numbers_of(const glm::dmat4& place, std::initializer_list<double> settings) {
  std::vector<double> numbers{place[3].x, place[3].y, place[3].z};
  for (const glm::dvec3 axis : {place[2], place[1]}) {
    const double length = glm::length(axis);
    for (int k = 0; k < 3; ++k) numbers.push_back(length > 0 ? axis[k] / length : 0);
  }
  numbers.insert(numbers.end(), settings);
  return numbers;
}

/// Without the part of its place that has no effect on its light.
std::vector<double> numbers_of(const ModelLight& light) {
  glm::dmat4 place = light.model_from_light;
  place[1] = glm::dvec4(0);
  if (light.kind == ModelLight::Kind::point) place[2] = glm::dvec4(0);
  if (light.kind == ModelLight::Kind::directional) place[3] = glm::dvec4(0);
  return numbers_of(place,
                    {static_cast<double>(light.kind), light.color.r, light.color.g, light.color.b,
                     light.intensity, light.range.value_or(0), light.inner_cone, light.outer_cone});
}

}  // namespace

std::map<std::string, std::vector<double>> fixture_numbers(const ModelFixtures& fixtures) {
  std::map<std::string, std::vector<double>> by_name;
  // Lights have no names, and their order means nothing.
  std::vector<std::vector<double>> lights;
  lights.reserve(fixtures.lights.size());
  for (const ModelLight& light : fixtures.lights) lights.push_back(numbers_of(light));
  std::ranges::sort(lights);
  for (std::size_t index = 0; index < lights.size(); ++index) {
    by_name[fmt::format("light {}", index)] = lights[index];
  }

  for (std::size_t index = 0; index < fixtures.cameras.size(); ++index) {
    const ModelCamera& camera = fixtures.cameras[index];
    std::string name = "camera " + camera.name;
    if (camera.name.empty() || by_name.contains(name)) name = fmt::format("camera {}", index);
    while (by_name.contains(name)) name += "'";  // Another camera may have that number as its name.
    by_name[name] = numbers_of(camera.model_from_camera, {camera.fov.value_or(0), camera.height,
                                                          camera.near, camera.far.value_or(0)});
  }
  return by_name;
}

}  // namespace pinhole
