#pragma once

#include <span>
#include <string>
#include <string_view>

#include "pipeline/draw_list.hpp"

// What there is to tell users about a draw list.
namespace pinhole {

struct DrawCounts {
  std::size_t vertices = 0;
  std::size_t triangles = 0;
  std::size_t lines = 0;  ///< Polylines.
};

DrawCounts count_elements(std::span<const Draw> draws);

/// Black, or white on a dark background.
Color ink_on(Color background);

inline constexpr std::string_view kDepthRangeAdvice =
    R"(depth runs from 0 to 1 here unless the camera's 'depth_range' is "-1..1" (OpenGL) or "1..0" (reversed Z); "0..1" says that it is meant)";

/// The first draw with a vertex between the eye and the near plane, or null.
const Draw* cut_by_near_plane(const DrawList& list);

/// The likeliest reasons why a list covered no sample, as a clause.
std::string why_nothing_is_visible(const DrawList& list);

}  // namespace pinhole
