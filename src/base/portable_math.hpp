#pragma once

#include <numbers>

/// Elementary functions that give the same bits on every machine, which libm's do not. Anything
/// that can reach a pixel uses these. `sqrt`, `floor` and `fmod` are exact everywhere already.
namespace pinhole::portable {

struct SinCos {
  double sin;
  double cos;
};

double sin(double radians);
double cos(double radians);
double tan(double radians);
double asin(double x);
double acos(double x);
double atan2(double y, double x);
double exp(double x);
double log(double x);
double pow(double base, double exponent);

/// Exact at multiples of 90°, so that a quarter turn moves pixels without blurring them.
SinCos sincos_degrees(double degrees);

constexpr double radians(double degrees) {
  return degrees * (std::numbers::pi / 180);
}
constexpr double degrees(double radians) {
  return radians * (180 / std::numbers::pi);
}

}  // namespace pinhole::portable
