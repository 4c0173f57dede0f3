#pragma once

#include <glm/vec2.hpp>
#include <span>
#include <string>
#include <vector>

#include "pinhole/image.hpp"

namespace pinhole {

/// One picture of a sheet, with a line of text over it.
struct SheetCell {
  Image image;
  std::string label;  ///< Set smaller if it is too long for its column.
  Color label_color = kBlack;
};

struct SheetOptions {
  int columns = 0;       ///< 0 for about as many as there are rows.
  double text_size = 0;  ///< In pixels; 0 for 14, or more beside wide pictures.
  int least_column_width = 96;
  Color background{0.87F, 0.87F, 0.87F, 1};
};

/// Where the pictures go. It depends on their sizes alone, never on the labels.
struct SheetLayout {
  Size size;
  std::vector<glm::ivec2> corners;  ///< The top left of each picture.
  std::vector<int> column_widths;
  double text_size = 0;
};

/// Rows are filled from the left. A column is as wide as its widest picture, a row as high as its
/// highest. Throws Error if there is no picture, or if the sheet is larger than an image can be.
SheetLayout lay_out_sheet(std::span<const Size> sizes, const SheetOptions& options = {});

/// The pictures keep their pixels, transparent ones too.
Image draw_sheet(std::span<const SheetCell> cells, const SheetOptions& options = {});

}  // namespace pinhole
