#pragma once

#include <array>
#include <atomic>
#include <functional>
#include <mutex>

#include "image/mipmaps.hpp"

namespace pinhole {

/// What lies behind a Texture: its image or the means to decode it, and all that is made of it.
/// Any thread may use it.
class TextureStore {
 public:
  /// What is remembered of an image once it has been seen.
  struct Summary {
    bool is_translucent = false;
    std::array<Rgba8, 61> spread{};  ///< Texels from all over it.
  };

  explicit TextureStore(Image image);
  TextureStore(Size size, Channels channels, std::function<Image()> decode);

  Size size() const { return size_; }
  Channels channels() const { return channels_; }
  const Mipmaps& mipmaps(Encoding encoding) const { return mipmaps_[static_cast<int>(encoding)]; }
  bool keeps_image() const { return keeps_image_; }

  /// Decodes the image if need be, and keeps it from then on.
  const Image& image();
  /// The kept image if there is one. Otherwise it is decoded into `copy`.
  const Image& image_or_copy(Image& copy);
  const Summary& summary();

 private:
  void summarize(const Image& image);

  Size size_;
  Channels channels_;
  std::function<Image()> decode_;
  std::mutex decoding_;
  Image image_;
  Summary summary_;
  std::atomic<bool> keeps_image_ = false;
  std::atomic<bool> has_summary_ = false;
  std::array<Mipmaps, 2> mipmaps_;
};

}  // namespace pinhole
