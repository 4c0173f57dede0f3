// A grey room with four soft boxes. A white matte surface that faces the camera comes out nearly
// white, and the three faces of a cube in the usual views all differ.

#include <algorithm>
#include <glm/geometric.hpp>

#include "light/sphere_grid.hpp"
#include "pinhole/environment.hpp"

namespace pinhole {
namespace {

constexpr Size kSize{128, 64};

struct SoftBox {
  glm::vec3 toward;
  float half_width;  ///< At a distance of 1.
  float half_height;
  float radiance;
};

constexpr std::array<SoftBox, 4> kSoftBoxes{{
    {{-0.62F, 0.62F, 0.62F}, 0.42F, 0.42F, 4.4F},  // The key, from the upper left.
    {{0.9F, 0.05F, 0.55F}, 0.2F, 0.6F, 1.5F},      // A tall strip that fills from the right.
    {{0.15F, 1, -0.1F}, 0.6F, 0.3F, 1.6F},         // Overhead.
    {{0.75F, 0.4F, -0.7F}, 0.16F, 0.5F, 2.6F},     // A rim from behind.
}};

float smooth_step(float from, float to, float at) {
  const float t = std::clamp((at - from) / (to - from), 0.0F, 1.0F);
  return t * t * (3 - 2 * t);
}

/// The floor is darkest, and the wall behind the camera brighter than the one that it looks at:
/// that wall is what flat metal shows, and it gives back the 0.04 that the tone map takes away.
float room(const glm::vec3& way) {
  const float height = 0.22F + 0.14F * smooth_step(-0.45F, -0.05F, way.y) + 0.04F * way.y;
  return height * (1 + 0.6F * way.z) + 0.2F * smooth_step(0.6F, 1, way.z);
}

float light_of(const SoftBox& box, const glm::vec3& way) {
  constexpr float kEdge = 0.07F;
  const glm::vec3 axis = glm::normalize(box.toward);
  const float along = glm::dot(way, axis);
  if (along < 0.5F) return 0;
  const glm::vec3 right = glm::normalize(glm::cross({0, 1, 0}, axis));
  const auto inside = [&](const glm::vec3& side, float half) {
    return smooth_step(half + kEdge, half - kEdge, std::abs(glm::dot(way, side)) / along);
  };
  return box.radiance * inside(right, box.half_width) *
         inside(glm::cross(axis, right), box.half_height);
}

RadianceImage studio_image() {
  const SphereGrid grid(kSize);
  RadianceImage image{kSize};
  for (int y = 0; y < kSize.height; ++y) {
    for (int x = 0; x < kSize.width; ++x) {
      const glm::vec3 way = grid.direction(x, y);
      float light = room(way);
      for (const SoftBox& box : kSoftBoxes) light += light_of(box, way);
      image.pixels.push_back(glm::vec3(light));
    }
  }
  return image;
}

}  // namespace

EnvironmentPtr studio_environment() {
  static const EnvironmentPtr studio = std::make_shared<const Environment>(studio_image());
  return studio;
}

}  // namespace pinhole
