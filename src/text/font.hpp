#pragma once

#include <array>
#include <cstdint>
#include <glm/vec2.hpp>
#include <memory>
#include <vector>

namespace pinhole {

/// Lengths are in the font's units, from the pen's place on the baseline, with +y up.
struct Glyph {
  std::uint16_t index = 0;  ///< 0 is the empty box that stands for a missing character.
  std::int16_t advance = 0;
  // The box round its ink.
  std::int16_t left = 0;
  std::int16_t bottom = 0;
  std::int16_t right = 0;
  std::int16_t top = 0;

  bool has_ink() const { return left < right; }
};

/// Where to write how much of each pixel a glyph covers, from 0 to 255.
struct CoverageWindow {
  std::uint8_t* levels;
  int stride;
  glm::ivec2 corner;  ///< In pixels from the one that holds the pen, with +y down.
  glm::ivec2 size;
};

/// DejaVu Sans, which is built in. It is read on first use, and serves any number of threads.
class Font {
 public:
  static constexpr int kUnitsPerEm = 2048;
  static constexpr int kAscent = 1901;
  static constexpr int kDescent = 483;
  static constexpr int kLowerCaseHeight = 1120;

  static const Font& get();

  Glyph glyph(char32_t character) const {
    return character < ascii_.size() ? ascii_[character] : look_up(character);
  }
  /// What is added to the advance of `left` when `right` follows it.
  int kerning(const Glyph& left, const Glyph& right) const;
  /// Draws the outline, unhinted, with the pen `shift` of a pixel to the right.
  void cover(const Glyph& glyph, float pixels_per_unit, float shift,
             const CoverageWindow& window) const;

 private:
  struct Tables;
  struct KernedPair {
    std::uint16_t right;
    std::int16_t amount;
  };

  Font();
  ~Font();
  Glyph look_up(char32_t character) const;

  std::unique_ptr<Tables> tables_;
  std::array<Glyph, 128> ascii_;
  std::vector<KernedPair> pairs_;           ///< By left glyph, then by right.
  std::vector<std::uint16_t> pair_starts_;  ///< Of each left glyph in `pairs_`, then their end.
};

}  // namespace pinhole
