#pragma once

#include <span>
#include <string>

#include "pipeline/draw_list.hpp"

// What there is to tell users about a draw list.
namespace pinhole {

struct DrawCounts {
  std::size_t vertices = 0;
  std::size_t triangles = 0;
  std::size_t lines = 0;  ///< Polylines.
};

DrawCounts count_elements(std::span<const Draw> draws);

/// The likeliest reasons why a list covered no sample, as a clause.
std::string why_nothing_is_visible(const DrawList& list);

}  // namespace pinhole
