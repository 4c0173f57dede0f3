#include "io/images/jpeg_changes.hpp"

#include <algorithm>
#include <bit>
#include <cstdlib>
#include <numeric>

#include "base/parallel.hpp"
#include "io/images/jpeg_scan.hpp"
#include "pinhole/error.hpp"

// The strips that matter are put together as a shorter JPEG, so that all pixels come from libjpeg.
namespace pinhole {
namespace {

using namespace jpeg_marker;

/// Writes a scan in the code in which each symbol is its own 8 bits.
class ScanWriter {
 public:
  explicit ScanWriter(Bytes& file) : file_(file) {}

  /// That code as table 0 of a class, 0 for DC and 1 for AC, for the symbols below `count`.
  static Bytes table(std::uint8_t table_class, std::uint8_t count) {
    Bytes data(17 + count, 0);
    data[0] = table_class << 4;
    data[8] = count;
    std::iota(data.begin() + 17, data.end(), 0);
    return data;
  }

  void write_strip(std::span<const std::int32_t> words, std::span<const JpegLayout::Block> blocks) {
    for (std::size_t at = 0, block = 0; at < words.size(); block = (block + 1) % blocks.size()) {
      int& dc = dc_[blocks[block].component];
      const int step = words[at] - dc;
      dc = words[at++];
      const auto bits = static_cast<int>(std::bit_width<unsigned>(std::abs(step)));
      write_code(bits, step < 0 ? step + (1 << bits) - 1 : step);
      for (int place = 1; place < kBlockCoefficients;) {
        const int symbol = words[at] >> 16;
        write_code(symbol, words[at++] & 0xffff);
        place += symbol == kEndOfBlock ? kBlockCoefficients : (symbol >> 4) + 1;
      }
    }
  }

  void finish() { write(0x7f, 7); }

 private:
  void write_code(int symbol, int bits) {
    write(symbol << (symbol & 15) | bits, 8 + (symbol & 15));
  }

  void write(std::uint32_t value, int count) {
    pending_ = pending_ << count | value;
    for (count_ += count; count_ >= 8; count_ -= 8) {
      file_.push_back(pending_ >> (count_ - 8));
      if (file_.back() == 0xff) file_.push_back(0);
    }
  }

  Bytes& file_;
  std::array<int, 4> dc_{};
  std::uint64_t pending_ = 0;
  int count_ = 0;
};

Bytes jpeg_of_strips(const JpegLayout& layout, const JpegCoefficients& coefficients,
                     std::span<const std::size_t> strips, std::size_t height) {
  Bytes file{0xff, kStart};
  for (const JpegSegment& segment : layout.segments) {
    if (segment.marker == kHuffmanTables || segment.marker == kRestartInterval) continue;
    append_jpeg_segment(file, segment);
    if (segment.marker != kBaselineFrame && segment.marker != kExtendedFrame) continue;
    if (segment.data.size() < 3) continue;
    const std::span<std::uint8_t> frame = std::span(file).last(segment.data.size());
    frame[1] = height >> 8;
    frame[2] = height & 0xff;
  }
  append_jpeg_segment(file, {kHuffmanTables, ScanWriter::table(0, 13)});
  append_jpeg_segment(file, {kHuffmanTables, ScanWriter::table(1, 0xfb)});
  Bytes scan_header(layout.scan_header.begin(), layout.scan_header.end());
  for (std::size_t component = 0; component < scan_header[0]; ++component) {
    scan_header[2 + 2 * component] = 0;
  }
  append_jpeg_segment(file, {kScan, scan_header});
  ScanWriter writer(file);
  for (const std::size_t strip : strips)
    writer.write_strip(coefficients.strip(strip), layout.blocks);
  writer.finish();
  append(file, std::array<std::uint8_t, 2>{0xff, kEnd});
  return file;
}

/// Those that differ and their neighbours, into which colours are blended a row deep. Where strips
/// that lay apart are joined, the blend is wrong, but alike in both images and far from any change.
/// There is always one, so that libjpeg gets to judge the headers.
std::vector<std::size_t> strips_to_decode(const JpegCoefficients& golden,
                                          const JpegCoefficients& actual, std::size_t count) {
  std::vector<std::size_t> strips;
  for (std::size_t strip = 0; strip < count; ++strip) {
    if (std::ranges::equal(golden.strip(strip), actual.strip(strip))) continue;
    const std::size_t first_new = strips.empty() ? 0 : strips.back() + 1;
    for (std::size_t near = std::max(first_new + 1, strip) - 1; near < std::min(strip + 2, count);
         ++near) {
      strips.push_back(near);
    }
  }
  if (strips.empty()) strips.push_back(0);
  return strips;
}

}  // namespace

std::optional<JpegChanges> jpeg_changes(std::array<std::span<const std::uint8_t>, 2> files) {
  const std::optional<JpegLayout> golden = JpegLayout::of(files[0]);
  const std::optional<JpegLayout> actual = JpegLayout::of(files[1]);
  if (!golden || !actual || !golden->decodes_like(*actual)) return std::nullopt;
  const std::array layouts{&*golden, &*actual};
  std::array<JpegCoefficients, 2> coefficients;
  parallel_tasks(2, [&](std::size_t side) {
    coefficients[side] = JpegCoefficients::of(*layouts[side]).value_or(JpegCoefficients());
  });
  if (coefficients[0].starts.empty() || coefficients[1].starts.empty()) return std::nullopt;
  const std::vector<std::size_t> strips =
      strips_to_decode(coefficients[0], coefficients[1], golden->strips());
  if (2 * strips.size() > golden->strips()) return std::nullopt;

  JpegChanges changes{.excerpt = {.height = golden->size.height}};
  std::vector<int>& rows = changes.excerpt.rows;
  for (const std::size_t strip : strips) {
    const int top = static_cast<int>(strip) * golden->unit.height;
    for (int y = top; y < std::min(top + golden->unit.height, golden->size.height); ++y)
      rows.push_back(y);
  }
  try {
    parallel_tasks(2, [&](std::size_t side) {
      changes.images[side] = decode_jpeg_turbo(
          jpeg_of_strips(*layouts[side], coefficients[side], strips, rows.size()));
    });
  } catch (const Error&) {
    return std::nullopt;  // Decoding the whole finds the fault again, and says whose it is.
  }
  return changes;
}

}  // namespace pinhole
