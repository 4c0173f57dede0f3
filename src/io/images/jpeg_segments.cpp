#include <array>

#include "base/fail.hpp"
#include "io/images/jpeg.hpp"

namespace pinhole {

std::vector<JpegSegment> jpeg_segments(std::span<const std::uint8_t> file) {
  std::vector<JpegSegment> segments;
  for (std::size_t at = 2; at + 4 <= file.size();) {
    const std::uint8_t marker = file[at + 1];
    if (file[at] != 0xff || !jpeg_marker::has_length(marker)) {  // Decoders pass over stray bytes.
      ++at;
      continue;
    }
    const std::size_t length = file[at + 2] << 8 | file[at + 3];  // It counts itself.
    if (marker == jpeg_marker::kScan || length < 2 || length > file.size() - at - 2) break;
    segments.push_back({marker, file.subspan(at + 4, length - 2)});
    at += 2 + length;
  }
  return segments;
}

void append_jpeg_segment(Bytes& file, const JpegSegment& segment) {
  const std::size_t length = segment.data.size() + 2;
  append(file,
         std::array<std::uint8_t, 4>{0xff, segment.marker, static_cast<std::uint8_t>(length >> 8),
                                     static_cast<std::uint8_t>(length)});
  append(file, segment.data);
}

Size jpeg_size(std::span<const std::uint8_t> file) {
  for (const auto& [marker, data] : jpeg_segments(file)) {
    // C0 to CF start a frame, but for C4, C8 and CC.
    const bool is_frame = marker >> 4 == 0xc && (marker == 0xc0 || marker % 4 != 0);
    if (is_frame && data.size() >= 5) {
      return checked_image_size(data[3] << 8 | data[4], data[1] << 8 | data[2]);
    }
  }
  fail("corrupt or truncated JPEG: it does not give its size");
}

}  // namespace pinhole
