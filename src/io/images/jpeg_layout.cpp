#include <algorithm>
#include <array>
#include <numeric>

#include "io/images/jpeg_scan.hpp"

namespace pinhole {
namespace {

using Data = std::span<const std::uint8_t>;
using namespace jpeg_marker;

/// Each `read_` function returns false for what is irregular.
class LayoutReader {
 public:
  std::optional<JpegLayout> read(Data file) && {
    constexpr std::size_t kPadding = 4096;
    layout_.bits.resize(file.size() + kPadding);
    rest_ = file.subspan(std::min<std::size_t>(2, file.size()));
    while (rest_.size() >= 4 && rest_[0] == 0xff && rest_[1] != kEnd) {
      const std::size_t length = rest_[2] << 8 | rest_[3];  // It counts itself.
      if (length < 2 || length + 2 > rest_.size()) return std::nullopt;
      const JpegSegment segment{rest_[1], rest_.subspan(4, length - 2)};
      rest_ = rest_.subspan(2 + length);
      if (!read_segment(segment)) return std::nullopt;
    }
    if (rest_.size() < 2 || rest_[0] != 0xff || rest_[1] != kEnd || !is_complete()) {
      return std::nullopt;
    }
    layout_.bits.resize(bits_end_);
    layout_.bits.resize(bits_end_ + kPadding, 0);
    return std::move(layout_);
  }

 private:
  bool read_segment(const JpegSegment& segment) {
    const auto& [marker, data] = segment;
    if (marker == kScan) return read_scan(data);
    if (marker == kHuffmanTables) return read_tables(data);
    if (marker == kRestartInterval) {
      if (data.size() != 2) return false;
      restart_interval_ = data[0] << 8 | data[1];
      return true;
    }
    if (!layout_.scans.empty() || !has_length(marker)) return false;
    layout_.segments.push_back(segment);
    if (!is_huffman_frame(marker)) return true;
    layout_.is_progressive = marker == kProgressiveFrame;
    return layout_.components.empty() && read_frame(data);
  }

  /// A table is 16 counts of codes, by length, and then their symbols.
  bool read_tables(Data data) {
    while (data.size() > 16) {
      const std::size_t symbols = std::accumulate(&data[1], &data[1] + 16, std::size_t{0});
      if ((data[0] & ~0x13) != 0 || symbols > 256 || data.size() < 17 + symbols) return false;
      tables_[data[0]] = data.subspan(1, 16 + symbols);
      data = data.subspan(17 + symbols);
    }
    return data.empty();
  }

  /// A frame has its precision, height, width and count of components, and for each of those its
  /// name, sampling and quantisation.
  bool read_frame(Data frame) {
    const std::size_t count = frame.size() < 6 ? 0 : frame[5];
    if (count < 1 || count > 4 || frame.size() != 6 + 3 * count || frame[0] != 8) return false;
    const Size size = layout_.size = {frame[3] << 8 | frame[4], frame[1] << 8 | frame[2]};
    Size& unit = layout_.unit;
    for (std::size_t component = 0; component < count; ++component) {
      const std::uint8_t name = frame[6 + 3 * component];
      const std::uint8_t factors = count == 1 ? 0x11 : frame[7 + 3 * component];
      const Size sampling{factors >> 4, factors & 15};
      if (sampling.area() == 0 || component_named(name) < component) return false;
      unit = {std::max(unit.width, 8 * sampling.width), std::max(unit.height, 8 * sampling.height)};
      layout_.components.push_back({name, sampling});
      layout_.blocks.resize(layout_.blocks.size() + sampling.area(), component);
      lowest_bits_.emplace_back().fill(kUnseen);
    }
    constexpr std::size_t kMostBlocks = 10;
    constexpr int kLongestSide = 65500;  // libjpeg's.
    return layout_.blocks.size() <= kMostBlocks && size.area() > 0 &&
           size.area() <= kMaxImagePixels && std::max(size.width, size.height) <= kLongestSide;
  }

  /// The component's index, or the count of components if none has the name.
  std::size_t component_named(std::uint8_t name) const {
    const auto& all = layout_.components;
    return std::ranges::find(all, name, &JpegLayout::Component::name) - all.begin();
  }

  /// A header has the count of components, each one's name and tables, the first and the last
  /// coefficient, and the lowest bit before this scan and after it.
  bool read_scan(Data header) {
    const std::size_t count = header.empty() ? 0 : header[0];
    if (count == 0 || header.size() != 4 + 2 * count) return false;
    if (std::ssize(layout_.scans) == kMostJpegScans) return false;
    JpegScan& scan = layout_.scans.emplace_back();
    scan.restart_interval = restart_interval_;
    for (std::size_t k = 0; k < count; ++k) {
      const std::size_t component = component_named(header[1 + 2 * k]);
      const std::uint8_t chosen = header[2 + 2 * k];
      if (component == layout_.components.size() || (chosen & ~0x33) != 0) return false;
      if (k > 0 && component <= scan.parts.back().component) return false;
      scan.parts.push_back({component, tables_[chosen >> 4], tables_[16 + (chosen & 15)]});
    }
    scan.last = kBlockCoefficients - 1;
    if (layout_.is_progressive ? !read_range(header.last(3), scan)
                               : count != layout_.components.size()) {
      return false;
    }
    return follows_on(scan) && read_bits(scan);
  }

  static bool read_range(Data range, JpegScan& scan) {
    constexpr int kHighestBit = 9;
    scan.first = range[0];
    scan.last = range[1];
    scan.low_bit = range[2] & 15;
    scan.refines = range[2] >> 4 != 0;
    if (scan.low_bit > kHighestBit || (scan.refines && range[2] >> 4 != scan.low_bit + 1)) {
      return false;
    }
    if (scan.first == 0) return scan.last == 0;
    return scan.first <= scan.last && scan.last < kBlockCoefficients && scan.parts.size() == 1;
  }

  /// Whether the scan gives the next bits of its coefficients, with none skipped or repeated.
  bool follows_on(const JpegScan& scan) {
    for (const JpegScan::Part& part : scan.parts) {
      auto& lowest = lowest_bits_[part.component];
      if (scan.first > 0 && lowest[0] == kUnseen) return false;
      for (int k = scan.first; k <= scan.last; ++k) {
        if (lowest[k] != (scan.refines ? scan.low_bit + 1 : kUnseen)) return false;
        lowest[k] = scan.low_bit;
      }
    }
    return true;
  }

  /// Whether every bit of every coefficient was given. libjpeg guesses at those left out.
  bool is_complete() const {
    return !layout_.scans.empty() && std::ranges::all_of(lowest_bits_, [](const auto& lowest) {
      return std::ranges::count(lowest, 0) == kBlockCoefficients;
    });
  }

  /// Copies the scan's coded data, up to the first marker other than the next restart marker.
  bool read_bits(JpegScan& scan) {
    scan.bounds = {bits_end_};
    for (;;) {
      const std::size_t at = as_text(rest_).find('\xff');
      if (at == std::string_view::npos || at + 1 == rest_.size()) return false;
      std::copy_n(rest_.data(), at + 1, &layout_.bits[bits_end_]);
      const std::uint8_t marker = rest_[at + 1];
      bits_end_ += marker == 0 ? at + 1 : at;
      const bool goes_on = marker == 0 || marker == kFirstRestart + (scan.bounds.size() - 1) % 8;
      if (marker != 0) scan.bounds.push_back(bits_end_);
      rest_ = rest_.subspan(goes_on ? at + 2 : at);
      if (!goes_on) return true;
    }
  }

  static constexpr int kUnseen = -1;

  JpegLayout layout_;
  Data rest_;
  /// By the byte that names each in DHT: 16 for AC or 0 for DC, plus its number.
  std::array<Data, 32> tables_;
  std::size_t restart_interval_ = 0;
  std::size_t bits_end_ = 0;
  /// Of each coefficient of each component, so far.
  std::vector<std::array<int, kBlockCoefficients>> lowest_bits_;
};

}  // namespace

std::optional<JpegLayout> JpegLayout::of(Data file) {
  return LayoutReader().read(file);
}

bool JpegLayout::decodes_like(const JpegLayout& other) const {
  const auto shaping = [](const JpegLayout& layout) {
    Bytes all;
    for (const auto& [marker, data] : layout.segments) {
      if (is_huffman_frame(marker)) append_jpeg_segment(all, {kExtendedFrame, data});
      // The last two say how the components stand for colours.
      if (marker == kQuantisation || marker == kJfif || marker == kAdobe) {
        append_jpeg_segment(all, {marker, data});
      }
    }
    return all;
  };
  return shaping(*this) == shaping(other);
}

}  // namespace pinhole
