#pragma once

#include <cstdint>

#include "pinhole/color.hpp"

namespace pinhole {

/// Which point of a label's box lies on the label's place: `left` writes to the right of it.
/// Lines are flush with the anchor's side, or else centred.
enum class Anchor : std::uint8_t {
  center,
  left,
  right,
  top,
  bottom,
  top_left,
  top_right,
  bottom_left,
  bottom_right,
};

/// Which ends of each open line carry an arrow head.
enum class Arrow : std::uint8_t { none, end, start, both };

enum class PointShape : std::uint8_t { square, round };

inline constexpr double kMaxTextSize = 65536;

struct TextStyle {
  double size = 16;  ///< Of the font's em square, in pixels: from 0 to kMaxTextSize.
  Anchor anchor = Anchor::center;
  Color color = kBlack;
};

}  // namespace pinhole
