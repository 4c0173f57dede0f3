#include "pinhole/color.hpp"

#include <algorithm>
#include <cmath>

#include "base/portable_math.hpp"

namespace pinhole {

Color operator*(const Color& left, const Color& right) {
  return {left.r * right.r, left.g * right.g, left.b * right.b, left.a * right.a};
}

Rgba8 to_rgba8(const Color& color) {
  const auto level = [](float channel) {
    const float twice = channel > 0 ? std::min(channel, 1.0F) * 510 : 0;
    return static_cast<std::uint8_t>((static_cast<int>(twice) + 1) / 2);
  };
  return {level(color.r), level(color.g), level(color.b), level(color.a)};
}

Color to_color(Rgba8 stored) {
  return {stored.r / 255.0F, stored.g / 255.0F, stored.b / 255.0F, stored.a / 255.0F};
}

double linear_from_srgb(double encoded) {
  return encoded <= 0.04045 ? encoded / 12.92 : portable::pow((encoded + 0.055) / 1.055, 2.4);
}

double srgb_from_linear(double linear) {
  return linear <= 0.0031308 ? linear * 12.92 : 1.055 * portable::pow(linear, 1 / 2.4) - 0.055;
}

}  // namespace pinhole
