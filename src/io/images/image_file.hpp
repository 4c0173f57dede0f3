#pragma once

#include <filesystem>
#include <memory>

#include "io/images/apng_reader.hpp"
#include "io/images/image_format.hpp"
#include "io/images/image_tags.hpp"
#include "io/images/webp.hpp"

namespace pinhole {

/// All that an image file shows, for comparing: every frame, with all its bits, and its tags. An
/// Error from here has no path in it.
class ImageFile {
 public:
  /// Decodes no pixel yet. The bytes must outlive this.
  explicit ImageFile(std::span<const std::uint8_t> bytes);

  ImageFormat format() const { return format_; }
  const ImageTags& tags() const { return tags_; }
  int frames() const;
  std::uint32_t plays() const;  ///< 0 for ever.

  /// Valid until the next call.
  const StoredImage& next_frame();
  /// How long that frame is shown.
  double seconds() const { return seconds_; }

  /// Whether a viewer that does not animate shows something other than the first frame.
  bool has_separate_still() const { return apng_ && apng_->has_separate_still(); }
  /// What such a viewer shows.
  StoredImage still() const;

 private:
  std::span<const std::uint8_t> bytes_;
  ImageFormat format_;
  ImageTags tags_;
  std::vector<PngChunk> chunks_;
  std::unique_ptr<ApngReader> apng_;
  std::unique_ptr<WebpAnimation> webp_;
  StoredImage frame_;
  double seconds_ = 0;
};

}  // namespace pinhole
