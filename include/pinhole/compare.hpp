#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <span>
#include <vector>

#include "pinhole/image.hpp"
#include "pinhole/stored_image.hpp"

namespace pinhole {

/// A rectangle of pixels, from the top left of an image.
struct ImageRegion {
  int x = 0;
  int y = 0;
  int width = 0;
  int height = 0;

  bool operator==(const ImageRegion&) const = default;
};

/// What to forgive; by default nothing. A change is forgiven if any one option forgives it.
struct CompareOptions {
  int tolerance = 0;   ///< Levels of 255 in each channel.
  bool edges = false;  ///< Changes within about a pixel of an edge.
  /// What pixelmatch 7.2 forgives at this threshold, from 0 to 1.
  std::optional<double> perceptual = {};
  bool include_aa = false;  ///< With `perceptual`: count what looks like anti-aliasing too.
  std::uint64_t max_pixels = 0;
  double max_ratio = 0;  ///< Of the pixels that are not ignored; below 1.
  std::vector<ImageRegion> ignore = {};
  std::size_t list = 0;  ///< How many of the differing pixels to put in `Comparison::listed`.
};

/// A pixel's place and its two values: up to 65535 if `Comparison::deep`, otherwise up to 255.
struct DifferingPixel {
  int x = 0;
  int y = 0;
  Rgba16 golden = {};
  Rgba16 actual = {};

  bool operator==(const DifferingPixel&) const = default;
};

/// The figures leave out ignored regions. Images of unequal size are laid with their top left
/// corners together, and the figures are of the part that both have.
struct Comparison {
  bool same = true;  ///< The sizes are equal and no more pixels differ than is allowed.
  std::uint64_t compared_pixels = 0;
  std::uint64_t differing_pixels = 0;
  std::uint64_t forgiven_pixels = 0;
  int max_delta = 0;  ///< The greatest change, forgiven or not, in levels of 255, rounded up.
  /// In decibels, over red, green and blue, and over alpha too if that changed.
  double psnr = std::numeric_limits<double>::infinity();
  std::optional<ImageRegion> bounds = {};  ///< Of the differing pixels.
  Size golden_size = {};
  Size actual_size = {};
  bool deep = false;                        ///< Whether samples were compared at 16 bits.
  std::vector<DifferingPixel> listed = {};  ///< The first ones, row by row.
};

/// Either kind of image, as an argument.
struct ComparedImage {
  ComparedImage(const Image& plain) : image(plain) {}
  ComparedImage(const StoredImage& stored) : image(stored.image), deep(stored.deep) {}

  const Image& image;
  std::span<const Rgba16> deep;
};

/// Compares at 16 bits a sample if either image has them. Fully transparent pixels are equal
/// whatever their colour. `difference`, if given, gets the differing pixels in red and the forgiven
/// ones in yellow over the faded golden, and in violet those that only one image has. Throws Error
/// for an option out of range, or if every pixel is ignored.
Comparison compare_images(ComparedImage golden, ComparedImage actual,
                          const CompareOptions& options = {}, Image* difference = nullptr);

}  // namespace pinhole
