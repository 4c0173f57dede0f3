#pragma once

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <numbers>

// The formulas as glTF 2.0 and its extensions print them, in double precision.
namespace pinhole::test::formulas {

using std::numbers::pi;

inline double ggx(double nh, double alpha) {
  return alpha * alpha / (pi * std::pow(nh * nh * (alpha * alpha - 1) + 1, 2));
}

/// Smith's height-correlated G, from its Λ, over 4 nl nv.
inline double smith(double nl, double nv, double alpha) {
  const auto lambda = [&](double c) {
    return (std::sqrt(1 + alpha * alpha * (1 / (c * c) - 1)) - 1) / 2;
  };
  return 1 / (1 + lambda(nl) + lambda(nv)) / (4 * nl * nv);
}

inline double schlick(double f0, double cosine) {
  return f0 + (1 - f0) * std::pow(1 - cosine, 5);
}

inline double charlie(double nh, double alpha) {
  return (2 + 1 / alpha) * std::pow(1 - nh * nh, 0.5 / alpha) / (2 * pi);
}

inline double ashikhmin(double nl, double nv) {
  return 1 / (4 * (nl + nv - nl * nv));
}

/// The integral of `brdf(l, v, h)` · nl over the hemisphere, where n is +z.
template <class Brdf>
double albedo(double nv, const Brdf& brdf) {
  constexpr int kSteps = 200;
  const glm::dvec3 v(std::sqrt(1 - nv * nv), 0, nv);
  double sum = 0;
  for (int ring = 0; ring < kSteps; ++ring) {
    const double nl = (ring + 0.5) / kSteps;
    for (int turn = 0; turn < kSteps; ++turn) {
      const double angle = pi * (turn + 0.5) / kSteps;
      const glm::dvec3 l(glm::dvec2(std::cos(angle), std::sin(angle)) * std::sqrt(1 - nl * nl), nl);
      sum += brdf(l, v, glm::normalize(l + v)) * nl;
    }
  }
  return sum * 2 * pi / (kSteps * kSteps);
}

inline glm::dvec3 neutral(glm::dvec3 color) {
  const double least = std::min({color.r, color.g, color.b});
  color -= least <= 0.08 ? least - least * least / (4 * 0.04) : 0.04;
  const double peak = std::max({color.r, color.g, color.b});
  const double start = 0.8 - 0.04;
  if (peak <= start) return color;
  const double new_peak = 1 - std::pow(1 - start, 2) / (peak + 1 - 2 * start);
  const double kept = 1 / (0.15 * (peak - new_peak) + 1);
  return color * (new_peak / peak) * kept + new_peak * (1 - kept);
}

}  // namespace pinhole::test::formulas
