#include "io/images/image_file.hpp"

#include "io/images/jpeg_rewrite.hpp"
#include "io/images/png_reader.hpp"

namespace pinhole {

ImageFile::ImageFile(std::span<const std::uint8_t> bytes)
    : bytes_(bytes), format_(image_format(bytes)) {
  switch (format_) {
    case ImageFormat::png:
      chunks_ = split_png(bytes);
      tags_ = png_tags(chunks_);
      if (is_apng(chunks_)) apng_ = std::make_unique<ApngReader>(chunks_);
      break;
    case ImageFormat::webp:
      tags_ = webp_tags(bytes);
      if (is_animated_webp(bytes)) webp_ = std::make_unique<WebpAnimation>(bytes);
      break;
    case ImageFormat::jpeg:
      tags_ = jpeg_tags(bytes);
      break;
    case ImageFormat::bmp:
      tags_ = bmp_tags(bytes);
      break;
    case ImageFormat::tga:
      break;
  }
}

int ImageFile::frames() const {
  if (apng_) return apng_->frames();
  return webp_ ? webp_->frames() : 1;
}

std::uint32_t ImageFile::plays() const {
  if (apng_) return apng_->plays();
  return webp_ ? webp_->plays() : 0;
}

const StoredImage& ImageFile::next_frame() {
  if (apng_) return apng_->next(seconds_);
  frame_ = webp_ ? StoredImage{webp_->next(seconds_)} : still();
  return frame_;
}

StoredImage ImageFile::still() const {
  if (format_ == ImageFormat::png) return decode_png(chunks_);
  if (format_ == ImageFormat::jpeg) return {decode_jpeg_rewritten(bytes_)};
  return {decode_image(bytes_, JpegDecoder::turbo)};
}

}  // namespace pinhole
