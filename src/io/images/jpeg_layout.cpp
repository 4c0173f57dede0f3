#include <algorithm>
#include <array>
#include <numeric>

#include "io/images/jpeg_scan.hpp"

namespace pinhole {
namespace {

using Data = std::span<const std::uint8_t>;
using namespace jpeg_marker;

/// By the byte that names each in DHT: 16 times its class, 0 for DC and 1 for AC, plus its number.
using Tables = std::array<Data, 32>;

/// A table is 16 counts of codes, by length, and then their symbols.
bool read_tables(Data data, Tables& tables) {
  while (data.size() > 16) {
    const std::size_t symbols = std::accumulate(&data[1], &data[1] + 16, std::size_t{0});
    if ((data[0] & ~0x13) != 0 || symbols > 256 || data.size() < 17 + symbols) return false;
    tables[data[0]] = data.subspan(1, 16 + symbols);
    data = data.subspan(17 + symbols);
  }
  return data.empty();
}

/// A frame has its precision, height, width and count of components, and for each of those its
/// name, sampling and quantisation. A scan has the count, each one's name and tables, and a range.
bool read_blocks(Data frame, const Tables& tables, JpegLayout& layout) {
  const Data scan = layout.scan_header;
  const std::size_t count = frame.size() < 6 ? 0 : frame[5];
  if (count < 1 || count > 4 || frame.size() != 6 + 3 * count || frame[0] != 8) return false;
  if (scan.size() != 4 + 2 * count || scan[0] != count) return false;
  layout.size = {frame[3] << 8 | frame[4], frame[1] << 8 | frame[2]};
  for (std::size_t component = 0; component < count; ++component) {
    const std::uint8_t sampling = count == 1 ? 0x11 : frame[7 + 3 * component];
    const std::uint8_t chosen = scan[2 + 2 * component];
    if (scan[1 + 2 * component] != frame[6 + 3 * component] || (chosen & ~0x33) != 0) return false;
    const int across = sampling >> 4;
    const int down = sampling & 15;
    if (across == 0 || down == 0) return false;
    layout.unit = {std::max(layout.unit.width, 8 * across), std::max(layout.unit.height, 8 * down)};
    layout.blocks.resize(layout.blocks.size() + static_cast<std::size_t>(across) * down,
                         {component, tables[chosen >> 4], tables[16 + (chosen & 15)]});
  }
  constexpr std::size_t kMostBlocks = 10;
  constexpr int kLongestSide = 65500;  // libjpeg's.
  return layout.blocks.size() <= kMostBlocks && layout.size.area() > 0 &&
         layout.size.area() <= kMaxImagePixels &&
         std::max(layout.size.width, layout.size.height) <= kLongestSide;
}

}  // namespace

std::optional<JpegLayout> JpegLayout::of(Data file) {
  JpegLayout layout{.segments = jpeg_segments(file)};
  Tables tables;
  Data frame;
  std::size_t at = 2;
  for (const auto& [marker, data] : layout.segments) {
    if (data.data() != file.data() + at + 4) return std::nullopt;
    at += 4 + data.size();
    if (marker == kBaselineFrame || marker == kExtendedFrame) frame = data;
    if (marker == kHuffmanTables && !read_tables(data, tables)) return std::nullopt;
    if (marker == kRestartInterval) {
      if (data.size() != 2) return std::nullopt;
      layout.restart_interval = data[0] << 8 | data[1];
    }
  }
  const Data rest = file.subspan(std::min(at, file.size()));
  if (rest.size() < 4 || rest[0] != 0xff || rest[1] != kScan) return std::nullopt;
  const std::size_t length = rest[2] << 8 | rest[3];
  if (length < 2 || length + 2 > rest.size()) return std::nullopt;
  layout.scan_header = rest.subspan(4, length - 2);
  layout.scan = rest.subspan(2 + length);
  if (!read_blocks(frame, tables, layout)) return std::nullopt;
  return layout;
}

bool JpegLayout::decodes_like(const JpegLayout& other) const {
  const auto shaping = [](const JpegLayout& layout) {
    Bytes all;
    for (const auto& [marker, data] : layout.segments) {
      // The last two say how the components stand for colours.
      for (const std::uint8_t wanted :
           {kBaselineFrame, kExtendedFrame, kQuantisation, kJfif, kAdobe}) {
        if (marker == wanted) append_jpeg_segment(all, {marker, data});
      }
    }
    return all;
  };
  return shaping(*this) == shaping(other);
}

}  // namespace pinhole
