#pragma once

namespace pinhole {

/// In pixels. The tip lies on the end of the line.
struct ArrowHead {
  double length;
  double half_width;
};

/// A head grows more slowly than its line, so that it shows on a hairline and is no burden to a
/// bold one. `width` has `pixel_scale` in it already.
constexpr ArrowHead arrow_head(double width, double pixel_scale) {
  const double length = 3 * width + 6 * pixel_scale;
  return {length, 0.375 * length};
}

}  // namespace pinhole
