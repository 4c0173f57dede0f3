// Lloyd's algorithm on the sphere: each pixel joins the nearest patch, and each patch moves to the
// middle of its pixels, weighted by their light.

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>

#include "light/environment_data.hpp"
#include "light/sphere_grid.hpp"

namespace pinhole {
namespace {

constexpr int kPatches = 32;
constexpr int kRounds = 5;
/// Every pixel counts for this share of the mean light more, so that dark parts keep some patches.
constexpr float kEvenShare = 0.25F;

using Centers = std::array<glm::vec3, kPatches>;

/// A golden-angle spiral, which is about even.
Centers spiral() {
  Centers centers;
  for (int k = 0; k < kPatches; ++k) {
    const double height = 1 - (2 * k + 1.0) / kPatches;
    const double radius = std::sqrt(1 - height * height);
    const portable::SinCos turn = portable::sincos_degrees(360 * std::numbers::phi * k);
    centers[k] = {radius * turn.cos, height, radius * turn.sin};
  }
  return centers;
}

int nearest(const Centers& centers, const glm::vec3& direction) {
  int best = 0;
  float most = -2;
  for (int k = 0; k < kPatches; ++k) {
    const float cosine = glm::dot(centers[k], direction);
    best = cosine > most ? k : best;
    most = std::max(most, cosine);
  }
  return best;
}

struct Sum {
  glm::dvec3 direction{0};
  double weight = 0;
  double solid_angle = 0;
  glm::dvec3 power{0};
};

template <class Visit>
void for_each_pixel(const FloatImage& image, const SphereGrid& grid, const Visit& visit) {
  for (int y = 0; y < image.size.height; ++y) {
    for (int x = 0; x < image.size.width; ++x) {
      visit(grid.direction(x, y), grid.solid_angle(y), glm::vec3(image.row(y)[x]));
    }
  }
}

}  // namespace

std::vector<SkyPatch> sky_patches(const FloatImage& environment) {
  const SphereGrid grid(environment.size);
  double even = 1e-30;
  for_each_pixel(environment, grid,
                 [&](const glm::vec3& /*way*/, double angle, const glm::vec3& light) {
                   even += kEvenShare * luminance(light) * angle / (4 * std::numbers::pi);
                 });

  Centers centers = spiral();
  std::array<Sum, kPatches> sums;
  for (int round = 0; round < kRounds; ++round) {
    sums = {};
    for_each_pixel(environment, grid,
                   [&](const glm::vec3& way, double angle, const glm::vec3& light) {
                     Sum& sum = sums[nearest(centers, way)];
                     sum.direction += glm::dvec3(way) * ((luminance(light) + even) * angle);
                     sum.weight += (luminance(light) + even) * angle;
                     sum.solid_angle += angle;
                     sum.power += glm::dvec3(light) * angle;
                   });
    for (int k = 0; k < kPatches; ++k) {
      if (sums[k].weight > 0) centers[k] = glm::normalize(sums[k].direction);
    }
  }

  std::vector<SkyPatch> patches;
  for (int k = 0; k < kPatches; ++k) {
    const Sum& sum = sums[k];
    if (sum.weight == 0) continue;
    // The mean of unit vectors falls short of unit length by their variance.
    const double variance = std::max(1 - glm::length(sum.direction) / sum.weight, 0.0);
    patches.push_back({centers[k], static_cast<float>(sum.solid_angle), luminance(sum.power),
                       static_cast<float>(std::sqrt(variance)), sum.power / sum.solid_angle});
  }
  return patches;
}

}  // namespace pinhole
