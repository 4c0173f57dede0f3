#include "raster/physical/thin_film-inl.h"

#include <doctest/doctest.h>

#include <complex>

#include "physical/formulas.hpp"
#include "support/random.hpp"

namespace pinhole::test {
namespace {

using namespace HWY_NAMESPACE;
using formulas::pi;

Floats lanes(double value) {
  return floats(static_cast<float>(value));
}
double first(Floats values) {
  return hn::GetLane(values);
}
glm::dvec3 first(const Vec3s& values) {
  return {first(values.x), first(values.y), first(values.z)};
}
doctest::Approx near(double value, double share = 1e-3) {
  return doctest::Approx(value).epsilon(share).scale(1e-3);
}
glm::dvec3 upward(Random& random) {
  return glm::normalize(glm::dvec3{random.real(-1, 1), random.real(-1, 1), random.real(0.1, 1)});
}

/// Airy's sum for a film in air seen head on, weighted by a Gaussian fit of the eye's luminance.
double film_luminance(double ior, double base_ior, double thickness) {
  const double outer = (1 - ior) / (1 + ior);
  const double inner = (ior - base_ior) / (ior + base_ior);
  double sum = 0;
  double weights = 0;
  for (int step = -300; step <= 300; ++step) {
    const double frequency = 1.7953e-3 + step * 2e-6;
    const double weight = std::exp(-std::pow(step * 2e-6, 2) / (2 * 2 * 9.3046e-9));
    const std::complex<double> back = std::polar(1.0, 4 * pi * ior * thickness * frequency) * inner;
    sum += weight * std::norm((outer + back) / (1.0 + outer * back));
    weights += weight;
  }
  return sum / weights;
}

}  // namespace

TEST_CASE("the elementary functions agree with the C library's") {
  Random random(1);
  for (int trial = 0; trial < 500; ++trial) {
    const double x = random.real(-20, 20);
    const double y = random.real(-20, 20);
    CHECK(first(power_of_two(lanes(x))) == near(std::exp2(x), 1e-5));
    CHECK(std::abs(first(binary_logarithm(lanes(std::exp2(x)))) - x) < 1e-5);
    CHECK(std::abs(first(cosine_of_turns(lanes(x))) - std::cos(2 * pi * x)) < 2e-5);
    CHECK(std::abs(first(turns_to(lanes(y), lanes(x))) - std::atan2(y, x) / (2 * pi)) < 3e-6);
  }
}

TEST_CASE("each shading term agrees with its formula") {
  Random random(2);
  for (int trial = 0; trial < 500; ++trial) {
    const glm::dvec3 l = upward(random);
    const glm::dvec3 v = upward(random);
    const glm::dvec3 h = glm::normalize(l + v);
    const double alpha = random.real(0.02, 1);
    const double f0 = random.real(0, 1);
    const Floats sine_squared = lanes(1 - h.z * h.z);
    CHECK(first(d_ggx(lanes(h.z), sine_squared, lanes(alpha))) == near(formulas::ggx(h.z, alpha)));
    CHECK(first(v_ggx(lanes(l.z), lanes(v.z), lanes(alpha))) ==
          near(formulas::smith(l.z, v.z, alpha)));
    CHECK(first(f_schlick(thrice(lanes(f0)), floats(1), lanes(l.z)).x) ==
          near(formulas::schlick(f0, l.z)));
    CHECK(first(d_charlie(sine_squared, lanes(alpha))) == near(formulas::charlie(h.z, alpha)));
    CHECK(first(v_ashikhmin(lanes(l.z), lanes(v.z))) == near(formulas::ashikhmin(l.z, v.z)));
    CHECK(first(transmittance(glm::vec3(std::log2(f0) / 2), lanes(alpha)).x) ==
          near(std::pow(f0, alpha / 2)));

    const glm::dvec3 light = glm::abs(l) * std::exp2(random.real(-5, 4));
    CHECK(glm::distance(first(neutral_tone(broadcast(light))), formulas::neutral(light)) < 1e-5);

    // With a grain, a direction has the roughness of the ellipse along its own azimuth.
    const double along = random.real(alpha, 1);
    const auto lambda = [&](const glm::dvec3& w) {
      return (std::sqrt(1 + (std::pow(along * w.x, 2) + std::pow(alpha * w.y, 2)) / (w.z * w.z)) -
              1) /
             2;
    };
    const double spread = std::pow(h.x / along, 2) + std::pow(h.y / alpha, 2) + h.z * h.z;
    CHECK(first(d_ggx_anisotropic(broadcast(h), lanes(along), lanes(alpha))) ==
          near(1 / (pi * along * alpha * spread * spread)));
    CHECK(first(v_ggx_anisotropic(broadcast(l), broadcast(v), lanes(along), lanes(alpha))) ==
          near(1 / (1 + lambda(l) + lambda(v)) / (4 * l.z * v.z)));
  }
}

TEST_CASE("the albedo table agrees with integrating the terms") {
  using Way = const glm::dvec3&;
  for (const double roughness : {0.4, 0.7, 1.0}) {
    for (const double nv : {0.2, 0.5, 0.95}) {
      INFO(roughness, " ", nv);
      const double alpha = roughness * roughness;
      const glm::dvec3 entry =
          first(xyz(albedo_entry(lanes(nv), lanes(roughness)).mix(albedo_table().texels.data())));
      for (const double f0 : {0.04, 1.0}) {
        const double expected = formulas::albedo(nv, [&](Way l, Way v, Way h) {
          return formulas::ggx(h.z, alpha) * formulas::smith(l.z, v.z, alpha) *
                 formulas::schlick(f0, glm::dot(v, h));
        });
        CHECK(std::abs(f0 * entry.x + entry.y - expected) < 0.012);
      }
      const double sheen = formulas::albedo(nv, [&](Way l, Way v, Way h) {
        return formulas::charlie(h.z, alpha) * formulas::ashikhmin(l.z, v.z);
      });
      CHECK(std::abs(entry.z - sheen) < 0.02);
    }
  }
}

TEST_CASE("a thin film's luminance agrees with Airy's formula") {
  for (const double ior : {1.3, 1.8}) {
    for (int thickness = 100; thickness <= 800; thickness += 35) {
      INFO(ior, " ", thickness);
      const glm::dvec3 color = first(
          f_thin_film(floats(1), static_cast<float>(ior), lanes(thickness), thrice(floats(0.04F))));
      // Saturated colours fall outside sRGB and are clamped, which adds a little.
      CHECK(std::abs(glm::dot(color, {0.2126, 0.7152, 0.0722}) -
                     film_luminance(ior, 1.5, thickness)) < 0.004);
    }
  }
}

}  // namespace pinhole::test
