#include "io/images/webp.hpp"

#include <webp/decode.h>
#include <webp/demux.h>
#include <webp/encode.h>

#include <algorithm>
#include <cstring>
#include <new>

#include "base/fail.hpp"

namespace pinhole {
namespace {

void check(VP8StatusCode status) {
  if (status == VP8_STATUS_OUT_OF_MEMORY) throw std::bad_alloc();
  if (status == VP8_STATUS_NOT_ENOUGH_DATA) fail("truncated WebP: it ends before its last pixel");
  if (status != VP8_STATUS_OK) fail("corrupt WebP");
}

WebPBitstreamFeatures features_of(std::span<const std::uint8_t> file) {
  WebPBitstreamFeatures features{};
  check(WebPGetFeatures(file.data(), file.size(), &features));
  return features;
}

Image decode_still(std::span<const std::uint8_t> file) {
  Image image(webp_size(file), features_of(file).has_alpha != 0 ? Channels::rgba : Channels::rgb);
  WebPDecoderConfig config;
  WebPInitDecoderConfig(&config);
  config.output.colorspace = MODE_RGBA;
  config.output.is_external_memory = 1;
  config.output.u.RGBA = {.rgba = &image.pixels().front().r,
                          .stride = static_cast<int>(image.row(0).size_bytes()),
                          .size = image.pixels().size_bytes()};
  check(WebPDecode(file.data(), file.size(), &config));
  if (image.channels() == Channels::rgb) {  // A lossless file may hold alpha yet declare none.
    for (Rgba8& pixel : image.pixels()) pixel.a = 255;
  }
  return image;
}

using Chunks = std::unique_ptr<WebPDemuxer, decltype(&WebPDemuxDelete)>;

Chunks split_webp(std::span<const std::uint8_t> file) {
  const WebPData data{file.data(), file.size()};
  Chunks chunks(WebPDemux(&data), &WebPDemuxDelete);
  if (!chunks) fail("corrupt or truncated WebP");
  return chunks;
}

}  // namespace

Size webp_size(std::span<const std::uint8_t> file) {
  const WebPBitstreamFeatures features = features_of(file);
  return checked_image_size(features.width, features.height);
}

bool is_animated_webp(std::span<const std::uint8_t> file) {
  return features_of(file).has_animation != 0;
}

Image decode_webp(std::span<const std::uint8_t> file) {
  double seconds = 0;
  return is_animated_webp(file) ? WebpAnimation(file).next(seconds) : decode_still(file);
}

std::span<const std::uint8_t> webp_chunk(std::span<const std::uint8_t> file, const char* type) {
  WebPChunkIterator found{};
  if (WebPDemuxGetChunk(split_webp(file).get(), type, 1, &found) == 0) return {};
  return {found.chunk.bytes, found.chunk.size};
}

Bytes encode_webp(const Image& image) {
  if (std::max(image.width(), image.height()) > WEBP_MAX_DIMENSION) {
    fail("a side of a .webp file has at most {} pixels", WEBP_MAX_DIMENSION);
  }
  constexpr int kEffort = 1;  // Of 9. More takes several times as long for a few percent.
  WebPConfig config;
  WebPConfigInit(&config);
  WebPConfigLosslessPreset(&config, kEffort);
  config.exact = 1;
  WebPMemoryWriter written;
  WebPMemoryWriterInit(&written);
  const std::unique_ptr<WebPMemoryWriter, decltype(&WebPMemoryWriterClear)> owner(
      &written, &WebPMemoryWriterClear);
  WebPPicture picture;
  WebPPictureInit(&picture);
  picture.use_argb = 1;
  picture.width = image.width();
  picture.height = image.height();
  picture.writer = WebPMemoryWrite;
  picture.custom_ptr = &written;
  const bool done =
      WebPPictureImportRGBA(&picture, &image.pixels().front().r, 4 * image.width()) != 0 &&
      WebPEncode(&config, &picture) != 0;
  WebPPictureFree(&picture);
  if (!done) throw std::bad_alloc();  // Nothing else can fail at a size that is allowed.
  Bytes file;
  append(file, {written.mem, written.size});
  return file;
}

WebpAnimation::WebpAnimation(std::span<const std::uint8_t> file)
    : file_(file), size_(webp_size(file)), decoder_(nullptr, &WebPAnimDecoderDelete) {
  const Chunks chunks = split_webp(file);
  frames_ = static_cast<int>(WebPDemuxGetI(chunks.get(), WEBP_FF_FRAME_COUNT));
  plays_ = static_cast<int>(WebPDemuxGetI(chunks.get(), WEBP_FF_LOOP_COUNT));
  const WebPData data{file.data(), file.size()};
  decoder_.reset(WebPAnimDecoderNew(&data, nullptr));
  if (!decoder_) throw std::bad_alloc();  // The file has just parsed, so only memory can fail.
}

Image WebpAnimation::next(double& seconds) {
  Image image(size_, Channels::rgba);
  std::uint8_t* canvas = nullptr;
  const int began = milliseconds_;
  ++done_;
  if (WebPAnimDecoderGetNext(decoder_.get(), &canvas, &milliseconds_) == 0) {
    // It gives no cause, but the decoder of single pictures does.
    WebPIterator frame{};
    if (WebPDemuxGetFrame(split_webp(file_).get(), done_, &frame) == 0) fail("corrupt WebP");
    decode_still({frame.fragment.bytes, frame.fragment.size});
    throw std::bad_alloc();
  }
  std::memcpy(image.pixels().data(), canvas, image.pixels().size_bytes());
  seconds = (milliseconds_ - began) / 1000.0;
  return image;
}

}  // namespace pinhole
