#include "io/images/jpeg_rewrite.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstdlib>
#include <numeric>

namespace pinhole {
namespace {

using namespace jpeg_marker;

/// Writes a scan in the code in which each symbol is its own 8 bits.
class ScanWriter {
 public:
  explicit ScanWriter(Bytes& file) : file_(file), size_(file.size()) {}

  /// That code as table 0 of a class, 0 for DC and 1 for AC, for the symbols below `count`.
  static Bytes table(std::uint8_t table_class, std::uint8_t count) {
    Bytes data(17 + count, 0);
    data[0] = table_class << 4;
    data[8] = count;
    std::iota(data.begin() + 17, data.end(), 0);
    return data;
  }

  void write_units(std::span<const std::int16_t> words, std::span<const std::size_t> blocks) {
    make_room(words.size());
    for (std::size_t at = 0, block = 0; at < words.size(); block = (block + 1) % blocks.size()) {
      int& dc = dc_[blocks[block]];
      const int step = words[at] - dc;
      dc = words[at++];
      const auto bits = static_cast<int>(std::bit_width<unsigned>(std::abs(step)));
      write_code(bits, step < 0 ? step + (1 << bits) - 1 : step);
      for (int place = 1; place < kBlockCoefficients;) {
        const unsigned marked = words[at] % (1U << kRunShift);
        const int symbol =
            (words[at++] >> kRunShift) * 16 + static_cast<int>(std::bit_width(marked)) - 1;
        write_code(symbol, static_cast<int>(marked - std::bit_floor(marked)));
        place += symbol == kEndOfBlock ? kBlockCoefficients : (symbol >> 4) + 1;
      }
    }
  }

  void finish() {
    make_room(1);
    write(0x7f, 7);
    file_.resize(size_);
  }

 private:
  void make_room(std::size_t codes) { file_.resize(size_ + 6 * codes); }

  void write_code(int symbol, int bits) {
    write(symbol << (symbol & 15) | bits, 8 + (symbol & 15));
  }

  void write(std::uint32_t value, int count) {
    pending_ = pending_ << count | value;
    for (count_ += count; count_ >= 8; count_ -= 8) {
      const auto byte = static_cast<std::uint8_t>(pending_ >> (count_ - 8));
      file_[size_] = byte;
      file_[size_ + 1] = 0;  // It stays only after a byte of 255.
      size_ += byte == 0xff ? 2 : 1;
    }
  }

  Bytes& file_;
  std::size_t size_;
  std::array<int, 4> dc_{};
  std::uint64_t pending_ = 0;
  int count_ = 0;
};

}  // namespace

Bytes sequential_jpeg(const JpegSelection& selection, Size size, const JpegLayout& layout,
                      const JpegCoefficients& coefficients) {
  Bytes file{0xff, kStart};
  for (const auto& [marker, data] : layout.segments) {
    append_jpeg_segment(file, {marker == kProgressiveFrame ? kExtendedFrame : marker, data});
    if (!is_huffman_frame(marker)) continue;
    const std::span<std::uint8_t> frame = std::span(file).last(data.size());
    frame[1] = size.height >> 8;
    frame[2] = size.height & 0xff;
    frame[3] = size.width >> 8;
    frame[4] = size.width & 0xff;
  }
  append_jpeg_segment(file, {kHuffmanTables, ScanWriter::table(0, 13)});
  append_jpeg_segment(file, {kHuffmanTables, ScanWriter::table(1, 0xfb)});
  Bytes scan_header(1, layout.components.size());
  for (const JpegLayout::Component& component : layout.components) {
    append(scan_header, std::array<std::uint8_t, 2>{component.name, 0});
  }
  append(scan_header, std::array<std::uint8_t, 3>{0, kBlockCoefficients - 1, 0});
  append_jpeg_segment(file, {kScan, scan_header});
  ScanWriter writer(file);
  for (const std::size_t strip : selection.strips) {
    const std::size_t first = strip * layout.units_across() + selection.left;
    writer.write_units(coefficients.units(first, selection.right - selection.left), layout.blocks);
  }
  writer.finish();
  append(file, std::array<std::uint8_t, 2>{0xff, kEnd});
  return file;
}

Image decode_jpeg_rewritten(std::span<const std::uint8_t> file) {
  const std::optional<JpegLayout> layout =
      std::ranges::count(jpeg_segments(file), kProgressiveFrame, &JpegSegment::marker) > 0
          ? JpegLayout::of(file)
          : std::nullopt;
  std::optional<JpegCoefficients> coefficients =
      layout ? JpegCoefficients::of(*layout) : std::nullopt;
  if (!layout || !coefficients) return decode_jpeg_turbo(file);
  JpegSelection all{std::vector<std::size_t>(layout->strips()), 0, layout->units_across()};
  std::iota(all.strips.begin(), all.strips.end(), 0);
  const Bytes sequential = sequential_jpeg(all, layout->size, *layout, *coefficients);
  coefficients.reset();
  return decode_jpeg_turbo(sequential);
}

}  // namespace pinhole
