#pragma once

#include <glm/common.hpp>

#include "io/models/conventions.hpp"
#include "io/models/ply_records.hpp"

// The ways in which PLY records hold a colour.
namespace pinhole {

inline bool has_color(const PlyElement& element) {
  return element.has(PlyRole::red) && element.has(PlyRole::green) && element.has(PlyRole::blue);
}

/// Turns an element's colour values into ours.
struct PlyColorScale {
  double full_color = 255;
  double full_alpha = 0;  ///< 0 where there is no alpha.

  Rgba8 operator()(const PlyRecord& record) const {
    const auto level = [&](PlyRole role, double full) { return unit_clamped(record[role] / full); };
    return to_rgba8({level(PlyRole::red, full_color), level(PlyRole::green, full_color),
                     level(PlyRole::blue, full_color),
                     full_alpha > 0 ? level(PlyRole::alpha, full_alpha) : 1});
  }
};

/// Bytes run to 255. Other types come with any range, so their values have to tell.
template <class Values>
PlyColorScale color_scale(const PlyTable<Values>& table) {
  const PlyProperty* const alpha = table.element().find(PlyRole::alpha);
  const bool has_byte_color = table.element().find(PlyRole::red)->type == Scalar::u8;
  if (has_byte_color && alpha == nullptr) return {};
  std::vector<glm::dvec2> highest(table.blocks(), glm::dvec2(0));
  parallel_tasks(table.blocks(), [&](std::size_t block) {
    glm::dvec2 most{0};
    table.read_block(block, [&](std::size_t /*index*/, const PlyRecord& record) {
      most = {
          std::max({most.x, record[PlyRole::red], record[PlyRole::green], record[PlyRole::blue]}),
          std::max(most.y, record[PlyRole::alpha])};
    });
    highest[block] = most;
  });
  glm::dvec2 most{0};
  for (const glm::dvec2& block : highest) most = glm::max(most, block);
  PlyColorScale scale{has_byte_color ? 255 : full_color_level(most.x)};
  // An alpha of 0 throughout is a field that the exporter never set.
  if (alpha != nullptr && most.y > 0) {
    scale.full_alpha = alpha->type == Scalar::u8 ? 255 : full_color_level(most.y);
  }
  return scale;
}

inline bool is_gaussian_splats(const PlyElement& element) {
  return element.has(PlyRole::splat_red) && element.has(PlyRole::splat_green) &&
         element.has(PlyRole::splat_blue);
}

/// A splat's colour from all round: its first spherical harmonic, about mid grey.
inline Rgba8 splat_color(const PlyRecord& record) {
  constexpr double kHarmonic = 0.28209479177387814;  // 1 / (2 √π)
  const auto level = [&](PlyRole role) { return unit_clamped(0.5 + kHarmonic * record[role]); };
  return to_rgba8(
      {level(PlyRole::splat_red), level(PlyRole::splat_green), level(PlyRole::splat_blue)});
}

/// Under 10% opaque. Such a splat is a haze, which a solid point would turn into clutter.
inline bool is_faint_splat(const PlyRecord& record) {
  constexpr double kLogitOfATenth = -2.1972245773362196;
  return record[PlyRole::splat_opacity] < kLogitOfATenth;
}

}  // namespace pinhole
