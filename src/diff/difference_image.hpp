#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "image/indexed_image.hpp"
#include "pinhole/compare.hpp"

// A difference image's palette is 64 greys, from white down, and then these three colours. The HTML
// report's script knows them by their values.
namespace pinhole {

inline constexpr std::uint8_t kForgivenIndex = 64;
inline constexpr std::uint8_t kDifferingIndex = 65;
inline constexpr std::uint8_t kUnmatchedIndex = 66;  ///< Only one of the images reaches there.

IndexedImage unset_difference_image(Size size);

/// Grey, at a quarter of the contrast, over white.
void fade_row(std::span<const Rgba8> golden, std::span<std::uint8_t> indices);

/// `compare_images`, with the difference in the form that is quickest to draw and to save.
Comparison compare_indexed(ComparedImage golden, ComparedImage actual,
                           const CompareOptions& options, IndexedImage* difference);

/// The same columns in some rows of two images of one size, which are known to be equal elsewhere.
struct Excerpt {
  Size whole;
  int left = 0;
  std::vector<int> rows = {};  ///< Where each row lies in the whole, from the top down.
};

/// The comparison of the whole images, from that part of each.
Comparison compare_excerpts(const Image& golden, const Image& actual, const Excerpt& excerpt,
                            const CompareOptions& options);

}  // namespace pinhole
