#include "light/albedo_table.hpp"

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>

#include "base/portable_math.hpp"

namespace pinhole {
namespace {

constexpr int kSamples = 96;
constexpr int kSheenRings = 16;
constexpr int kSheenTurns = 4;

/// The cosines of angles that fill half a turn evenly, in the golden ratio's order.
struct Spiral {
  Spiral() {
    for (int k = 0; k < kSamples; ++k) {
      const double share = std::fmod((k + 0.5) * std::numbers::phi, 1.0);
      cosines[k] = static_cast<float>(portable::sincos_degrees(180 * share).cos);
    }
  }
  std::array<float, kSamples> cosines{};
};

/// Draws the normals that the viewer sees as Dupuy and Benyoub do: from a cap of the unit ball.
glm::vec2 ggx_albedo(const Spiral& spiral, float cosine, float alpha) {
  const glm::vec3 view(std::sqrt(1 - cosine * cosine), 0, cosine);
  const glm::vec3 stretched = glm::normalize(glm::vec3(alpha * view.x, 0, view.z));
  const auto root = [&](float c) { return std::sqrt(c * c * (1 - alpha * alpha) + alpha * alpha); };
  glm::vec2 sum(0);
  for (int k = 0; k < kSamples; ++k) {
    const float z = 1 - (k + 0.5F) / kSamples * (1 + stretched.z);
    const float turn = spiral.cosines[k];
    const glm::vec2 around = glm::vec2(turn, std::sqrt(1 - turn * turn)) * std::sqrt(1 - z * z);
    const glm::vec3 half = glm::normalize(
        glm::vec3(alpha * (around.x + stretched.x), alpha * around.y, z + stretched.z));
    const float facing = glm::dot(view, half);
    const float light = std::max(2 * facing * half.z - cosine, 0.0F);
    // The share of those rays that also get out: G₂ / G₁.
    const float escapes =
        light * (cosine + root(cosine)) / (light * root(cosine) + cosine * root(light));
    const float away = 1 - facing;
    const float fresnel = away * away * away * away * away;
    sum += glm::vec2(1 - fresnel, fresnel) * escapes;
  }
  return sum / static_cast<float>(kSamples);
}

/// Half vectors in rings that each hold an equal share of the "Charlie" distribution.
using SheenRings = std::array<float, kSheenRings>;

SheenRings sheen_rings(double alpha) {
  SheenRings sines{};
  for (int ring = 0; ring < kSheenRings; ++ring) {
    sines[ring] =
        static_cast<float>(portable::pow((ring + 0.5) / kSheenRings, alpha / (2 * alpha + 1)));
  }
  return sines;
}

/// With Ashikhmin's visibility. At grazing angles only a narrow arc of a ring reflects upward, so
/// the samples are spread over just that arc.
float sheen_albedo(const SheenRings& sines, float cosine) {
  const float sine = std::sqrt(1 - cosine * cosine);
  float sum = 0;
  for (const float half_sine : sines) {
    const float half_cosine = std::sqrt(1 - half_sine * half_sine);
    const float level = cosine * half_cosine;
    const float swing = sine * half_sine + 1e-9F;
    const float least = std::clamp((cosine / (2 * half_cosine) - level) / swing, -1.0F, 1.0F);
    // The arc's angle runs as 2 asin(s); its slope weighs each sample.
    const float end = std::sqrt((1 - least) / 2);
    for (int k = 0; k < kSheenTurns; ++k) {
      const float t = (k + 0.5F) / kSheenTurns;
      const float s = end * t * (2 - t);
      const float share = 4 * end * (1 - t) / std::sqrt(1 - s * s) / std::numbers::pi_v<float>;
      const float facing = level + swing * (1 - 2 * s * s);
      const float light = std::max(2 * facing * half_cosine - cosine, 0.0F);
      sum += share * light * facing / (half_cosine * (light + cosine - light * cosine));
    }
  }
  return std::min(sum / (kSheenRings * kSheenTurns), 1.0F);
}

LightLevels make_table() {
  const Spiral spiral;
  FloatImage table({kAlbedoSteps, kAlbedoSteps});
  const auto squared_step = [](int step) {
    return static_cast<float>(step * step) / ((kAlbedoSteps - 1) * (kAlbedoSteps - 1));
  };
  for (int y = 0; y < kAlbedoSteps; ++y) {
    const float alpha = std::max(squared_step(y), 1e-4F);
    const SheenRings rings = sheen_rings(std::max(alpha, 0.005F));
    for (int x = 0; x < kAlbedoSteps; ++x) {
      const float cosine = std::max(squared_step(x), 1e-3F);
      table.row(y)[x] = {ggx_albedo(spiral, cosine, alpha), sheen_albedo(rings, cosine), 0};
    }
  }
  LightLevels levels;
  levels.add(table, Sides::clamp);
  return levels;
}

}  // namespace

const LightLevels& albedo_table() {
  static const LightLevels table = make_table();
  return table;
}

}  // namespace pinhole
