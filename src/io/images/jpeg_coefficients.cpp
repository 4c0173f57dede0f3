#include <algorithm>
#include <vector>

#include "io/images/jpeg_bits.hpp"
#include "io/images/jpeg_progressive.hpp"
#include "io/images/jpeg_scan.hpp"

namespace pinhole {
namespace jpeg_bits {
namespace {

class SequentialReader {
 public:
  explicit SequentialReader(const JpegLayout& layout)
      : layout_(layout), cursor_(layout, layout.scans[0], layout.units_across() * layout.strips()) {
    tables_.reserve(layout.components.size());
    for (const JpegScan::Part& part : layout.scans[0].parts) {
      tables_.push_back({{part.dc_table, TableUse::dc}, {part.ac_table, TableUse::sequential_ac}});
    }
  }

  /// See ProgressiveReader::read_strip.
  template <class EndUnit>
  bool read_strip(std::int16_t* out, const EndUnit& end_unit) {
    for (const Tables& tables : tables_) {
      if (!tables.dc.is_valid() || !tables.ac.is_valid()) return false;
    }
    const auto read_unit = [&](BitReader& in, ScanCursor::Carry& carry, std::size_t /*unit*/) {
      for (const std::size_t component : layout_.blocks) {
        out = read_block(in, tables_[component], carry.dc[component], out);
        if (out == nullptr) return false;
      }
      end_unit(out);
      return true;
    };
    return cursor_.read(layout_.units_across(), read_unit);
  }

 private:
  struct Tables {
    CodeTable dc, ac;
  };

  /// Returns the end of the block's words, or null if it is not regular.
  static std::int16_t* read_block(BitReader& in, const Tables& tables, int& dc, std::int16_t* out) {
    if (!read_dc(in, tables.dc, dc)) return nullptr;
    *out++ = static_cast<std::int16_t>(dc);
    for (int place = 1;;) {
      in.refill();
#pragma GCC unroll 2
      for (int codes = 0; codes < 2; ++codes) {
        const Code code = tables.ac.at(in.peek());
        if (code.length == 0) return nullptr;
        *out++ = in.take(code);
        if (code.symbol == kEndOfBlock) return out;
        place += (code.symbol >> 4) + 1;
        if (place >= kBlockCoefficients) return place == kBlockCoefficients ? out : nullptr;
      }
    }
  }

  const JpegLayout& layout_;
  std::vector<Tables> tables_;  ///< By component.
  ScanCursor cursor_;
};

/// How many words to reserve; few files need more.
std::size_t likely_words(const JpegLayout& layout) {
  constexpr std::size_t kInHugePage = 1 << 20;
  const std::size_t blocks = layout.units_across() * layout.strips() * layout.blocks.size();
  // A block takes at least a bit, whatever size the header claims.
  const std::size_t words = 3 * layout.bits.size() + 2 * std::min(blocks, 8 * layout.bits.size());
  // One huge page is mapped sooner than a tenth of it in small ones.
  return words > kInHugePage / 10 ? std::max(words, kInHugePage) : words;
}

template <class Reader>
std::optional<JpegCoefficients> read_strips(const JpegLayout& layout) {
  Reader reader(layout);
  JpegCoefficients result{.starts = {0}};
  const std::size_t strip_room = layout.units_across() * layout.blocks.size() * kBlockCoefficients;
  result.words.reserve(likely_words(layout));
  result.starts.reserve(layout.units_across() * layout.strips() + 1);
  const auto end_unit = [&](const std::int16_t* end) {
    result.starts.push_back(end - result.words.data());
  };
  for (std::size_t strip = 0; strip < layout.strips(); ++strip) {
    result.words.resize(result.starts.back() + strip_room);
    if (!reader.read_strip(&result.words[result.starts.back()], end_unit)) return std::nullopt;
  }
  return result;
}

}  // namespace
}  // namespace jpeg_bits

std::optional<JpegCoefficients> JpegCoefficients::of(const JpegLayout& layout) {
  static_assert(kMaxImagePixels <= 1U << 29, "`starts` must count over four words a pixel");
  return layout.is_progressive ? jpeg_bits::read_strips<jpeg_bits::ProgressiveReader>(layout)
                               : jpeg_bits::read_strips<jpeg_bits::SequentialReader>(layout);
}

}  // namespace pinhole
