#include "io/images/jpeg_changes.hpp"

#include <algorithm>
#include <bit>
#include <cstdlib>
#include <numeric>

#include "base/parallel.hpp"
#include "io/images/jpeg_scan.hpp"
#include "pinhole/error.hpp"

// The units that matter are put together as a smaller JPEG, so that all pixels come from libjpeg.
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

  void write_units(std::span<const std::int16_t> words, std::span<const JpegLayout::Block> blocks) {
    make_room(words.size());
    for (std::size_t at = 0, block = 0; at < words.size(); block = (block + 1) % blocks.size()) {
      int& dc = dc_[blocks[block].component];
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

/// The same run of units in each of some strips.
struct Selection {
  std::vector<std::size_t> strips;
  std::size_t left = 0;
  std::size_t right = 0;  ///< One past the last.
};

Bytes jpeg_of(const Selection& selection, Size size, const JpegLayout& layout,
              const JpegCoefficients& coefficients) {
  Bytes file{0xff, kStart};
  for (const JpegSegment& segment : layout.segments) {
    if (segment.marker == kHuffmanTables || segment.marker == kRestartInterval) continue;
    append_jpeg_segment(file, segment);
    if (segment.marker != kBaselineFrame && segment.marker != kExtendedFrame) continue;
    if (segment.data.size() < 5) continue;
    const std::span<std::uint8_t> frame = std::span(file).last(segment.data.size());
    frame[1] = size.height >> 8;
    frame[2] = size.height & 0xff;
    frame[3] = size.width >> 8;
    frame[4] = size.width & 0xff;
  }
  append_jpeg_segment(file, {kHuffmanTables, ScanWriter::table(0, 13)});
  append_jpeg_segment(file, {kHuffmanTables, ScanWriter::table(1, 0xfb)});
  Bytes scan_header(layout.scan_header.begin(), layout.scan_header.end());
  for (std::size_t component = 0; component < scan_header[0]; ++component) {
    scan_header[2 + 2 * component] = 0;
  }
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

/// The units that differ and their neighbours, into which colours are blended a pixel deep. Where
/// the selection is cut the blend is wrong, but alike in both images and far from any change. It is
/// never empty, so that libjpeg gets to judge the headers.
Selection units_to_decode(const JpegLayout& layout, const JpegCoefficients& golden,
                          const JpegCoefficients& actual) {
  const auto are_equal = [&](std::size_t first, std::size_t count) {
    return std::ranges::equal(golden.units(first, count), actual.units(first, count));
  };
  const std::size_t across = layout.units_across();
  Selection selection{.left = across};
  std::vector<std::size_t>& strips = selection.strips;
  for (std::size_t strip = 0; strip < layout.strips(); ++strip) {
    if (are_equal(strip * across, across)) continue;
    for (std::size_t unit = 0; unit < across; ++unit) {
      if (are_equal(strip * across + unit, 1)) continue;
      selection.left = std::min(selection.left, std::max<std::size_t>(unit, 1) - 1);
      selection.right = std::max(selection.right, std::min(unit + 2, across));
    }
    const std::size_t first_new = strips.empty() ? 0 : strips.back() + 1;
    const std::size_t end = std::min(strip + 2, layout.strips());
    for (std::size_t near = std::max(first_new + 1, strip) - 1; near < end; ++near) {
      strips.push_back(near);
    }
  }
  return strips.empty() ? Selection{{0}, 0, 1} : selection;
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
  const Selection selection = units_to_decode(*golden, coefficients[0], coefficients[1]);
  const std::size_t units = selection.strips.size() * (selection.right - selection.left);
  if (2 * units > golden->strips() * golden->units_across()) return std::nullopt;

  const int left = static_cast<int>(selection.left) * golden->unit.width;
  const int right =
      std::min(static_cast<int>(selection.right) * golden->unit.width, golden->size.width);
  JpegChanges changes{.excerpt = {.whole = golden->size, .left = left}};
  std::vector<int>& rows = changes.excerpt.rows;
  for (const std::size_t strip : selection.strips) {
    const int top = static_cast<int>(strip) * golden->unit.height;
    for (int y = top; y < std::min(top + golden->unit.height, golden->size.height); ++y) {
      rows.push_back(y);
    }
  }
  const Size size{right - left, static_cast<int>(rows.size())};
  try {
    parallel_tasks(2, [&](std::size_t side) {
      changes.images[side] =
          decode_jpeg_turbo(jpeg_of(selection, size, *layouts[side], coefficients[side]));
    });
  } catch (const Error&) {
    return std::nullopt;  // Decoding the whole finds the fault again, and says whose it is.
  }
  return changes;
}

}  // namespace pinhole
