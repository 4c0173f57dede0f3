#include "view/survey/layout.hpp"

#include <algorithm>

namespace pinhole {
namespace {

constexpr double kTextSize = 14;
constexpr int kRowGap = 30;  ///< What a sheet leaves for text of that size.
constexpr int kLeastPanelSide = 32;

/// Sheets of their own, which share their margins where they meet.
class Collage {
 public:
  explicit Collage(double scale) : options_{.text_size = kTextSize * scale} {
    options_.least_column_width = 1;
    margin_ = lay_out_sheet(std::array{Size{1, 1}}, options_).corners.front().x;
  }

  /// Where the next one would go, to the right of all the others or below them.
  int right() const { return size_.width - margin_; }
  int bottom() const { return size_.height - margin_; }
  int columns_that_fit(int width) const { return std::max(1, right() / (width + margin_)); }

  void add(std::span<const SheetCell> cells, int columns, glm::ivec2 corner) {
    options_.columns = columns;
    std::vector<Size> sizes;
    for (const SheetCell& cell : cells) sizes.push_back(cell.image.size());
    const SheetLayout layout = lay_out_sheet(sizes, options_);
    for (std::size_t k = 0; k < cells.size(); ++k) {
      const glm::ivec2 at = corner + layout.corners[k];
      panels_.push_back({cells[k].label, {at.x, at.y, sizes[k].width, sizes[k].height}});
    }
    pieces_.push_back({draw_sheet(cells, options_), corner});
    size_ = {std::max(size_.width, corner.x + layout.size.width),
             std::max(size_.height, corner.y + layout.size.height)};
  }

  SurveySheet finish() && {
    const bool has_alpha = std::ranges::any_of(
        pieces_, [](const Piece& piece) { return piece.image.channels() == Channels::rgba; });
    Image image(size_, has_alpha ? Channels::rgba : Channels::rgb, to_rgba8(options_.background));
    for (const auto& [piece, corner] : pieces_) {
      for (int y = 0; y < piece.height(); ++y) {
        std::ranges::copy(piece.row(y), image.row(corner.y + y).begin() + corner.x);
      }
    }
    return {std::move(image), std::move(panels_)};
  }

 private:
  struct Piece {
    Image image;
    glm::ivec2 corner;
  };

  SheetOptions options_;
  int margin_ = 0;
  Size size_;
  std::vector<Piece> pieces_;
  std::vector<SurveyPanel> panels_;
};

}  // namespace

int panel_side(Size default_view) {
  return std::max(kLeastPanelSide, (default_view.height - kRowGap) / 2);
}

SurveySheet lay_out_survey(const SheetCell& default_view, std::span<const SheetCell> sides,
                           std::span<const std::vector<SheetCell>> blocks, double scale) {
  Collage collage(scale);
  collage.add({&default_view, 1}, 1, {0, 0});
  collage.add(sides, kSideColumns, {collage.right(), 0});
  for (const std::vector<SheetCell>& block : blocks) {
    if (block.empty()) continue;
    collage.add(block, collage.columns_that_fit(block.front().image.width()),
                {0, collage.bottom()});
  }
  return std::move(collage).finish();
}

}  // namespace pinhole
