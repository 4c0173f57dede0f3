#pragma once

#include <glm/vec3.hpp>
#include <numbers>
#include <vector>

#include "base/portable_math.hpp"
#include "pinhole/image.hpp"

namespace pinhole {

/// The directions of the pixels of an equirectangular image.
struct SphereGrid {
  explicit SphereGrid(Size image_size) : size(image_size) {
    for (int y = 0; y < size.height; ++y) {
      rows.push_back(portable::sincos_degrees(180 * (y + 0.5) / size.height));
    }
    for (int x = 0; x < size.width; ++x) {
      columns.push_back(portable::sincos_degrees(360 * (x + 0.5) / size.width - 180));
    }
  }

  glm::vec3 direction(int x, int y) const {
    return {rows[y].sin * columns[x].cos, rows[y].cos, rows[y].sin * columns[x].sin};
  }
  /// The angle from one row to the next.
  double step() const { return std::numbers::pi / size.height; }
  double solid_angle(int y) const {
    return rows[y].sin * step() * (2 * std::numbers::pi / size.width);
  }

  Size size;
  std::vector<portable::SinCos> rows;     ///< Of the angle from +y.
  std::vector<portable::SinCos> columns;  ///< Of the angle from +x toward +z.
};

}  // namespace pinhole
