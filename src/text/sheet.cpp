#include "pinhole/sheet.hpp"

#include <algorithm>
#include <cmath>

#include "base/fail.hpp"
#include "text/text_painter.hpp"

namespace pinhole {
namespace {

// In ems of the labels.
constexpr double kMargin = 0.65;
constexpr double kLabelHeight = 1.5;

}  // namespace

SheetLayout lay_out_sheet(std::span<const Size> sizes, const SheetOptions& options) {
  if (sizes.empty()) fail("a sheet needs at least one picture");
  if (!(options.text_size >= 0 && options.text_size <= kMaxTextSize) || options.columns < 0) {
    fail("a sheet cannot have {} columns and text of size {}", options.columns, options.text_size);
  }
  const auto square = static_cast<std::size_t>(std::ceil(std::sqrt(sizes.size())));
  const std::size_t columns =
      options.columns > 0 ? std::min<std::size_t>(options.columns, sizes.size()) : square;
  SheetLayout layout{.column_widths = std::vector(columns, options.least_column_width)};
  std::vector<int> row_heights((sizes.size() + columns - 1) / columns);
  for (std::size_t k = 0; k < sizes.size(); ++k) {
    layout.column_widths[k % columns] = std::max(layout.column_widths[k % columns], sizes[k].width);
    row_heights[k / columns] = std::max(row_heights[k / columns], sizes[k].height);
  }
  const int widest = std::ranges::max(layout.column_widths);
  layout.text_size = options.text_size > 0 ? options.text_size : 14 * std::max(1, widest / 800);

  const auto margin = static_cast<std::int64_t>(kMargin * layout.text_size);
  const auto starts_of = [&](std::span<const int> lengths, std::int64_t lead) {
    std::vector<std::int64_t> starts{margin};
    for (const int length : lengths) starts.push_back(starts.back() + lead + length + margin);
    return starts;
  };
  const auto label_height = static_cast<std::int64_t>(kLabelHeight * layout.text_size);
  const std::vector<std::int64_t> lefts = starts_of(layout.column_widths, 0);
  const std::vector<std::int64_t> tops = starts_of(row_heights, label_height);
  if (std::max(lefts.back(), tops.back()) > kMaxImageSide) {
    fail("{} panels do not fit one image: they need {}x{} pixels, and it has at most {} a side",
         sizes.size(), lefts.back(), tops.back(), kMaxImageSide);
  }
  layout.size = {static_cast<int>(lefts.back()), static_cast<int>(tops.back())};
  for (std::size_t k = 0; k < sizes.size(); ++k) {
    layout.corners.emplace_back(lefts[k % columns], tops[k / columns] + label_height);
  }
  return layout;
}

Image draw_sheet(std::span<const SheetCell> cells, const SheetOptions& options) {
  const Rgba8 background = to_rgba8(options.background);
  bool is_opaque = background.a == 255;
  std::vector<Size> sizes;
  for (const SheetCell& cell : cells) {
    sizes.push_back(cell.image.size());
    is_opaque &= cell.image.channels() == Channels::rgb;
  }
  const SheetLayout layout = lay_out_sheet(sizes, options);
  Image sheet(layout.size, is_opaque ? Channels::rgb : Channels::rgba, background);

  std::vector<PlacedText> labels;
  for (std::size_t k = 0; k < cells.size(); ++k) {
    TextStyle style{layout.text_size, Anchor::left, cells[k].label_color};
    const double width = measure_text(cells[k].label, style).max.x;
    const int room = layout.column_widths[k % layout.column_widths.size()];
    if (width > room) style.size *= room / width;
    const glm::dvec2 rise(0, (kLabelHeight + kMargin / 2) / 2 * layout.text_size);
    labels.push_back({cells[k].label, glm::dvec2(layout.corners[k]) - rise, style});
  }
  TextPainter(best_simd()).paint(labels, sheet);

  for (std::size_t k = 0; k < cells.size(); ++k) {
    const glm::ivec2 corner = layout.corners[k];
    for (int y = 0; y < sizes[k].height; ++y) {
      std::ranges::copy(cells[k].image.row(y), sheet.row(corner.y + y).begin() + corner.x);
    }
  }
  return sheet;
}

}  // namespace pinhole
