#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "io/images/jpeg.hpp"
#include "os/file.hpp"

// A JPEG holds its picture in strips of 8 to 32 rows, each a series of units, which are a few
// blocks of coefficients. Reading just those takes a fraction of the time of making pixels of them.
namespace pinhole {

/// The header of a sequential JPEG that has one scan. The file's bytes must outlive it.
struct JpegLayout {
  /// Unset for any other kind of JPEG, and for any that is at all irregular.
  static std::optional<JpegLayout> of(std::span<const std::uint8_t> file);

  /// Whether equal coefficients give equal pixels in the two.
  bool decodes_like(const JpegLayout& other) const;

  /// One of those that repeat across a strip, with its Huffman tables as DHT has them.
  struct Block {
    std::size_t component;
    std::span<const std::uint8_t> dc_table, ac_table;
  };

  std::vector<JpegSegment> segments;
  std::span<const std::uint8_t> scan_header;
  std::span<const std::uint8_t> scan;  ///< To the end of the file.
  Size size;
  Size unit;  ///< The pixels that `blocks` cover.
  std::vector<Block> blocks;
  std::size_t restart_interval = 0;  ///< In units; 0 for none.

  std::size_t units_across() const { return (size.width + unit.width - 1) / unit.width; }
  std::size_t strips() const { return (size.height + unit.height - 1) / unit.height; }
};

/// The coefficients, in a form that does not depend on the file's Huffman tables. A block is its
/// first coefficient and then a word for each code of the others: a run of zeros above kRunShift,
/// and below that a one and then the bits that followed the code.
struct JpegCoefficients {
  /// Unset unless the scan is whole and regular.
  static std::optional<JpegCoefficients> of(const JpegLayout& layout);

  /// Units are counted across each strip in turn.
  std::span<const std::int16_t> units(std::size_t first, std::size_t count) const {
    return std::span(words).subspan(starts[first], starts[first + count] - starts[first]);
  }

  Buffer<std::int16_t> words;
  std::vector<std::size_t> starts;  ///< Of each unit, and then the end.
};

inline constexpr int kBlockCoefficients = 64;
inline constexpr int kRunShift = 11;
inline constexpr int kEndOfBlock = 0;  ///< The symbol that says that the rest are zero.

}  // namespace pinhole
