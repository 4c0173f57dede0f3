#pragma once

#include <array>
#include <span>
#include <vector>

#include "pipeline/draw_list.hpp"

namespace pinhole {

/// Evenly spaced points on the surfaces of finely divided casters. The sky has dozens of small
/// shadow maps, and drawing every triangle into each would be slow. A dot takes a few instructions
/// a map, and the number of dots follows the maps' size, not the meshes'.
class Dots {
 public:
  /// In a map's texels. Any square of one texel on a surface then holds a dot.
  static constexpr double kSpacing = 0.6;

  /// Takes those of the draws that are opaque and quicker to draw so. `middle` is amid them all.
  void take(std::span<const Draw> draws, const glm::dvec3& middle, double spacing);

  double spacing() const { return spacing_; }
  bool holds(std::size_t draw) const { return is_held_[draw]; }

  /// Adds the dots to depths as ShadowMap::fill takes them, two to a texel each way.
  /// `samples_from_world` gives a column, a row and a depth, all within the image and above 0.
  void draw(const glm::dmat4& samples_from_world, Size size, std::span<float> depths,
            Buffer<std::int16_t>& scratch) const;

  /// Some dots' x, y and z, in spacings from the middle.
  using Part = std::array<std::vector<float>, 3>;

 private:
  glm::dvec3 middle_{0};
  double spacing_ = 0;
  std::vector<bool> is_held_;
  std::vector<Part> parts_;
};

}  // namespace pinhole
