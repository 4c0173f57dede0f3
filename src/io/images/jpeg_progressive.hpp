#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "io/images/jpeg_bits.hpp"

namespace pinhole::jpeg_bits {

/// A block while its scans are added up.
struct Block {
  std::uint64_t nonzero;  ///< A bit for each coefficient but the first.
  /// The first as it is. The others hold twice their size, plus one if they are positive, and are
  /// unset where they are zero.
  std::array<std::int16_t, kBlockCoefficients> values;
};

/// Reads all the scans of a progressive JPEG side by side, so that it holds one strip's blocks
/// rather than the picture's.
class ProgressiveReader {
 public:
  explicit ProgressiveReader(const JpegLayout& layout);

  /// Writes the next strip's words from `out` on, and calls `end_unit` with the end of each unit's.
  /// Returns whether the strip is regular.
  template <class EndUnit>
  bool read_strip(std::int16_t* out, const EndUnit& end_unit) {
    if (!add_scans()) return false;
    for (std::size_t at = 0; at < blocks_.size(); at += layout_.blocks.size()) {
      out = take_words({&blocks_[at], layout_.blocks.size()}, out);
      end_unit(out);
    }
    return true;
  }

 private:
  struct OpenScan {
    const JpegScan& scan;
    std::vector<CodeTable> tables;  ///< Of each part.
    ScanCursor cursor;
  };

  bool add_scans();
  bool add_dc_of_units(OpenScan& open);
  bool add_component(OpenScan& open);
  /// Leaves the blocks empty.
  static std::int16_t* take_words(std::span<Block> blocks, std::int16_t* out);

  const JpegLayout& layout_;
  std::vector<OpenScan> scans_;
  std::vector<Block> blocks_;  ///< One strip's, unit by unit.
  /// By component: where the blocks of its top row lie in `blocks_`.
  std::vector<std::vector<std::uint32_t>> places_;
  int strip_ = 0;
};

}  // namespace pinhole::jpeg_bits
