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

inline constexpr int kBlockCoefficients = 64;
inline constexpr int kRunShift = 11;        ///< See JpegCoefficients.
inline constexpr int kEndOfBlock = 0;       ///< The symbol that says that the rest are zero.
inline constexpr int kSixteenZeros = 0xf0;  ///< The symbol for a run of 16 zeros.

/// One pass over the picture, which gives some bits of some coefficients of some components.
struct JpegScan {
  /// A component, with its Huffman tables as DHT has them.
  struct Part {
    std::size_t component;
    std::span<const std::uint8_t> dc_table, ac_table;
  };

  std::vector<Part> parts;
  int first = 0;  ///< The coefficients, in zigzag order.
  int last = 0;
  int low_bit = 0;
  bool refines = false;              ///< Whether it adds only that bit to those of earlier scans.
  std::size_t restart_interval = 0;  ///< 0 for none.
  std::vector<std::size_t> bounds;   ///< In `bits`: its start, and the end of each interval.
};

/// A progressive JPEG that gives every bit of every coefficient, or a sequential one of one scan.
/// The file's bytes must outlive it.
struct JpegLayout {
  /// Unset for any other kind of JPEG, and for any that is at all irregular.
  static std::optional<JpegLayout> of(std::span<const std::uint8_t> file);

  /// Whether equal coefficients give equal pixels in the two.
  bool decodes_like(const JpegLayout& other) const;

  struct Component {
    std::uint8_t name;
    Size sampling;  ///< Its blocks in a unit.
  };

  std::vector<JpegSegment> segments;  ///< Those before the first scan.
  bool is_progressive = false;
  Size size;
  Size unit;  ///< The pixels that `blocks` cover.
  std::vector<Component> components;
  std::vector<std::size_t> blocks;  ///< The component of each block of a unit.
  std::vector<JpegScan> scans;
  /// The scans without their markers and the zero that follows each byte of 255, and then more
  /// zeros than the longest unit has bytes.
  Bytes bits;

  std::size_t units_across() const { return (size.width + unit.width - 1) / unit.width; }
  std::size_t strips() const { return (size.height + unit.height - 1) / unit.height; }
};

/// The coefficients, in a form that depends on neither the file's Huffman tables nor its scans. A
/// block is its first coefficient and then a word for each code that a sequential scan has for the
/// others: a run of zeros above kRunShift, and below that a one and then the bits after the code.
struct JpegCoefficients {
  /// Unset unless every scan is whole and regular.
  static std::optional<JpegCoefficients> of(const JpegLayout& layout);

  /// Units are counted across each strip in turn.
  std::span<const std::int16_t> units(std::size_t first, std::size_t count) const {
    return std::span(words).subspan(starts[first], starts[first + count] - starts[first]);
  }

  Buffer<std::int16_t> words;
  std::vector<std::uint32_t> starts;  ///< Of each unit, and then the end.
};

}  // namespace pinhole
