#pragma once

#include <cstdint>
#include <glm/vec2.hpp>
#include <span>
#include <string>
#include <string_view>

#include "pinhole/color.hpp"

// The spelling of SVG's values.
namespace pinhole::svg {

/// Coordinates are written in hundredths of a pixel.
inline constexpr int kStepsPerPixel = 100;

/// With at most `decimals` decimals, and no zeros at their end.
std::string number(double value, int decimals = 2);

/// ` fill="#ff0000"`, and ` fill-opacity="0.5"` unless it is opaque.
std::string paint(std::string_view property, Rgba8 color);

/// Adds to a path's `d` a line through the points, and back to the first if it is closed.
void add_subpath(std::span<const glm::dvec2> points, bool is_closed, std::string& data);

/// Users' text as an element's content. What XML cannot hold becomes U+FFFD.
std::string escaped(std::string_view text);

std::string base64(std::span<const std::uint8_t> bytes);

}  // namespace pinhole::svg
