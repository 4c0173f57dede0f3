#pragma once

#include "io/video/video_format.hpp"
#include "os/file.hpp"

// Streams that are their frames' bytes end to end: the first frame brings the header, and the last
// the trailer. Frames can therefore be encoded on any thread and in any order.
namespace pinhole {

/// Replaces the contents of `out`, and may spoil `image`.
using FrameEncoder = void (*)(const VideoFormat& format, std::size_t index, Image& image,
                              Bytes& out);

/// An animated PNG that loops for ever.
void encode_apng_frame(const VideoFormat& format, std::size_t index, Image& image, Bytes& out);
/// YUV4MPEG2, over white: 4:4:4 in BT.601's limited range, which its readers assume.
void encode_y4m_frame(const VideoFormat& format, std::size_t index, Image& image, Bytes& out);
/// A whole PNG file.
void encode_png_frame(const VideoFormat& format, std::size_t index, Image& image, Bytes& out);
/// The bare pixels.
void encode_rgba_frame(const VideoFormat& format, std::size_t index, Image& image, Bytes& out);
/// The same over white, for a format without alpha.
void encode_opaque_frame(const VideoFormat& format, std::size_t index, Image& image, Bytes& out);
/// The same for a GIF's one bit of alpha: clear pixels stay so, and no translucent thing vanishes.
void encode_matted_frame(const VideoFormat& format, std::size_t index, Image& image, Bytes& out);

}  // namespace pinhole
