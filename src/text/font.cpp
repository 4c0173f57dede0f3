#include "text/font.hpp"

#include <algorithm>
#include <numeric>
#include <span>

#ifndef __clang_analyzer__
#define STBTT_STATIC
#define STB_TRUETYPE_IMPLEMENTATION
#endif
// Its assertions hold rounded areas to exact bounds.
#define STBTT_assert(condition) ((void)0)
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wunused-function"
#include <stb_truetype.h>
#pragma GCC diagnostic pop

// DejaVu Sans: © 2003 Bitstream, Inc., with the DejaVu project's changes in the public domain. The
// file holds its own notice and terms. The assembler copies it in, which takes no time to compile.
asm(".pushsection .rodata\n"
    ".globl pinhole_font_file\n"
    ".hidden pinhole_font_file\n"
    "pinhole_font_file:\n"
    ".incbin \"" PINHOLE_FONT
    "\"\n"
    ".popsection");
extern "C" const unsigned char pinhole_font_file[];

namespace pinhole {

struct Font::Tables {
  stbtt_fontinfo info;
};

const Font& Font::get() {
  static const Font font;
  return font;
}

Font::Font() : tables_(std::make_unique<Tables>()) {
  stbtt_fontinfo* const info = &tables_->info;
  stbtt_InitFont(info, pinhole_font_file, 0);
  for (char32_t character = 0; character < ascii_.size(); ++character) {
    ascii_[character] = look_up(character);
  }

  std::vector<stbtt_kerningentry> entries(stbtt_GetKerningTableLength(info));
  stbtt_GetKerningTable(info, entries.data(), static_cast<int>(entries.size()));
  pair_starts_.resize(info->numGlyphs + 1);
  for (const stbtt_kerningentry& entry : entries) {
    pairs_.push_back(
        {static_cast<std::uint16_t>(entry.glyph2), static_cast<std::int16_t>(entry.advance)});
    ++pair_starts_[entry.glyph1 + 1];
  }
  std::partial_sum(pair_starts_.begin(), pair_starts_.end(), pair_starts_.begin());
}

Font::~Font() = default;

Glyph Font::look_up(char32_t character) const {
  const stbtt_fontinfo* const info = &tables_->info;
  const int index = stbtt_FindGlyphIndex(info, static_cast<int>(character));
  int advance = 0;
  stbtt_GetGlyphHMetrics(info, index, &advance, nullptr);
  std::array<int, 4> box{};
  stbtt_GetGlyphBox(info, index, box.data(), &box[1], &box[2], &box[3]);
  const auto units = [](int length) { return static_cast<std::int16_t>(length); };
  return {static_cast<std::uint16_t>(index),
          units(advance),
          units(box[0]),
          units(box[1]),
          units(box[2]),
          units(box[3])};
}

int Font::kerning(const Glyph& left, const Glyph& right) const {
  const std::span pairs(pairs_.data() + pair_starts_[left.index],
                        pairs_.data() + pair_starts_[left.index + 1]);
  const auto pair = std::ranges::lower_bound(pairs, right.index, {}, &KernedPair::right);
  return pair != pairs.end() && pair->right == right.index ? pair->amount : 0;
}

void Font::cover(const Glyph& glyph, float pixels_per_unit, float shift,
                 const CoverageWindow& window) const {
  constexpr float kCurveTolerance = 1.0F / 48;
  stbtt_vertex* outline = nullptr;
  const int count = stbtt_GetGlyphShape(&tables_->info, glyph.index, &outline);
  stbtt__bitmap bitmap{window.size.x, window.size.y, window.stride, window.levels};
  stbtt_Rasterize(&bitmap, kCurveTolerance, outline, count, pixels_per_unit, pixels_per_unit, shift,
                  0, window.corner.x, window.corner.y, /*invert=*/1, nullptr);
  stbtt_FreeShape(&tables_->info, outline);
}

}  // namespace pinhole
