#include "text/text_painter.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <glm/common.hpp>

namespace pinhole {
namespace {

/// Along its line, a glyph is placed to a quarter of a pixel.
constexpr int kPhaseBits = 2;
constexpr int kPhases = 1 << kPhaseBits;
/// Of a larger glyph only the part in the image is drawn, and it is not kept.
constexpr double kLargestKeptEm = 512;
constexpr std::size_t kMostKeptBytes = 32 << 20;
constexpr std::size_t kMostStamps = 1 << 18;

}  // namespace

double snapped_baseline(double y) {
  return std::floor(y + 0.5);
}

bool TextPainter::paint(std::span<const PlacedText> texts, Image& image) {
  stamps_.clear();
  std::size_t bytes = 0;
  for (const PlacedText& text : texts) bytes += text.text.size();
  stamps_.reserve(std::min(bytes, kMostStamps));
  bool inked = false;
  for (const PlacedText& text : texts) {
    layout_.set(text.text, text.style);
    const Rgba8 color = to_rgba8(text.style.color);
    if (color.a == 0 || static_cast<float>(layout_.pixels_per_unit()) < 1e-6F) continue;
    for (const TextLayout::Line& line : layout_.lines()) {
      const glm::dvec2 start(text.at.x + line.start.x, snapped_baseline(text.at.y + line.start.y));
      for (const auto& [glyph, pen] : layout_.glyphs(line)) {
        inked |= add_glyph(glyph, start + pen, color, image);
      }
    }
  }
  flush(image);
  return inked;
}

bool TextPainter::add_glyph(const Glyph& glyph, glm::dvec2 pen, Rgba8 color, Image& image) {
  const double scale = layout_.pixels_per_unit();
  const glm::dvec2 low = glm::dvec2(glyph.left, -glyph.top) * scale;
  const glm::dvec2 high = glm::dvec2(glyph.right, -glyph.bottom) * scale;
  if (!(pen.x + high.x > 0 && pen.y + high.y > 0 && pen.x + low.x < image.width() &&
        pen.y + low.y < image.height())) {
    return false;
  }
  // The bias makes the conversions round down, as the pen may lie before the image.
  constexpr int kBias = 1 << 22;
  const int steps = static_cast<int>(pen.x * kPhases + (kBias + 0.5)) - kBias;
  const glm::ivec2 pixel(steps >> kPhaseBits, static_cast<int>(pen.y + (kBias + 0.5)) - kBias);
  const unsigned phase = steps & (kPhases - 1);

  const std::uint64_t size_bits = std::bit_cast<std::uint32_t>(static_cast<float>(scale));
  const std::uint64_t key = size_bits << 32 | unsigned{glyph.index} << kPhaseBits | phase;
  const auto [entry, is_new] = coverages_.try_emplace(key);
  Coverage& coverage = entry->second;
  const bool is_kept = scale * Font::kUnitsPerEm <= kLargestKeptEm;
  if (is_new) {
    const float shift = static_cast<float>(phase) / kPhases;
    glm::ivec2 first(glm::floor(low + glm::dvec2(shift, 0)));
    glm::ivec2 end(glm::ceil(high + glm::dvec2(shift, 0)));
    if (!is_kept) {
      first = glm::max(first, -pixel);
      end = glm::max(first + 1, glm::min(end, glm::ivec2(image.width(), image.height()) - pixel));
    }
    const glm::ivec2 size = end - first;
    const int stride = size.x + Stamp::kPadding;
    coverage = {first, size, std::vector<std::uint8_t>(std::size_t{1} * stride * size.y)};
    Font::get().cover(glyph, static_cast<float>(scale), shift,
                      {coverage.levels.data(), stride, first, size});
    kept_bytes_ += sizeof *entry + coverage.levels.size();
  }
  stamps_.push_back({coverage.levels.data(), pixel + coverage.corner, coverage.size, color});

  if (!is_kept || kept_bytes_ > kMostKeptBytes) {
    flush(image);
    coverages_.clear();
    kept_bytes_ = 0;
  } else if (stamps_.size() == kMostStamps) {
    flush(image);
  }
  return true;
}

void TextPainter::flush(Image& image) {
  overlay_stamps(stamps_, simd_, image);
  stamps_.clear();
}

}  // namespace pinhole
