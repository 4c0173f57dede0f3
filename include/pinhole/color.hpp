#pragma once

#include <cstdint>

namespace pinhole {

/// An sRGB colour with straight alpha, each channel from 0 to 1.
struct Color {
  float r = 0;
  float g = 0;
  float b = 0;
  float a = 1;

  bool operator==(const Color&) const = default;
};

/// A stored sRGB colour with straight alpha.
struct Rgba8 {
  std::uint8_t r;
  std::uint8_t g;
  std::uint8_t b;
  std::uint8_t a;

  bool operator==(const Rgba8&) const = default;
};

inline constexpr Color kWhite{1, 1, 1, 1};
inline constexpr Color kBlack{0, 0, 0, 1};

Color operator*(const Color& left, const Color& right);

/// Clamps and rounds to nearest.
Rgba8 to_rgba8(const Color& color);
Color to_color(Rgba8 stored);

double linear_from_srgb(double encoded);
double srgb_from_linear(double linear);

}  // namespace pinhole
