#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string_view>

#include "os/file.hpp"
#include "pinhole/image.hpp"

struct WebPAnimDecoder;

namespace pinhole {

Size webp_size(std::span<const std::uint8_t> file);
bool is_animated_webp(std::span<const std::uint8_t> file);
/// Of an animation, the first frame.
Image decode_webp(std::span<const std::uint8_t> file);
/// The data of a chunk such as "ICCP"; empty if there is none.
std::span<const std::uint8_t> webp_chunk(std::span<const std::uint8_t> file, const char* type);

/// Lossless, and with the colours of transparent pixels.
Bytes encode_webp(const Image& image);

/// The frames of an animated WebP, each as it is shown. The file's bytes must outlive this.
class WebpAnimation {
 public:
  explicit WebpAnimation(std::span<const std::uint8_t> file);

  int frames() const { return frames_; }
  int plays() const { return plays_; }  ///< 0 for ever.
  /// `seconds` gets how long the frame is shown.
  Image next(double& seconds);

 private:
  std::span<const std::uint8_t> file_;
  Size size_;
  std::unique_ptr<WebPAnimDecoder, void (*)(WebPAnimDecoder*)> decoder_;
  int frames_ = 0;
  int plays_ = 0;
  int done_ = 0;
  int milliseconds_ = 0;
};

}  // namespace pinhole
