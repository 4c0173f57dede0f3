#pragma once

#include <glm/vec2.hpp>
#include <string>
#include <string_view>

#include "pinhole/annotation.hpp"
#include "pinhole/image.hpp"

// Text is UTF-8, set in the DejaVu Sans that is built in. "\n" breaks lines.
namespace pinhole {

/// In pixels from the anchor, with +y down.
struct TextBox {
  glm::dvec2 min{0};
  glm::dvec2 max{0};
};

/// A box round the lines and all their ink.
TextBox measure_text(std::string_view text, const TextStyle& style);

/// The characters that the font lacks, each once, such as "'中' (U+4E2D), '文' (U+6587)"; empty if
/// it has them all. They are drawn as empty boxes.
std::string missing_glyphs(std::string_view text);

/// Draws over the image, with the anchor `at` pixels from its top left corner.
void draw_text(Image& image, std::string_view text, glm::dvec2 at, const TextStyle& style = {});

}  // namespace pinhole
