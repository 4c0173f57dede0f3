#include "image/texture_store.hpp"

#include <algorithm>
#include <utility>

#include "base/fail.hpp"

namespace pinhole {
namespace {

Size checked_texture_size(Size size) {
  if (std::min(size.width, size.height) < 1 || std::max(size.width, size.height) > kMaxImageSide) {
    fail("a texture of {}x{} pixels: each side must be from 1 to {}", size.width, size.height,
         kMaxImageSide);
  }
  return size;
}

}  // namespace

TextureStore::TextureStore(Size size, Channels channels, std::function<Image()> decode)
    : size_(checked_texture_size(size)),
      channels_(channels),
      decode_(std::move(decode)),
      mipmaps_{{{*this, size, Encoding::as_stored}, {*this, size, Encoding::srgb}}} {}

TextureStore::TextureStore(Image image) : TextureStore(image.size(), image.channels(), nullptr) {
  image_ = std::move(image);
  keeps_image_ = true;
  summarize(image_);
}

const Image& TextureStore::image() {
  return keeps_image_ ? image_ : image_or_copy(image_);
}

const Image& TextureStore::image_or_copy(Image& copy) {
  const std::lock_guard lock(decoding_);
  if (keeps_image_) return image_;
  copy = decode_();
  if (copy.size() != size_) {
    fail("a texture of {}x{} pixels was decoded as {}x{}", size_.width, size_.height, copy.width(),
         copy.height());
  }
  if (!has_summary_) summarize(copy);
  if (&copy == &image_) {
    decode_ = nullptr;
    keeps_image_ = true;
  }
  return copy;
}

const TextureStore::Summary& TextureStore::summary() {
  if (!has_summary_) image();
  return summary_;
}

void TextureStore::summarize(const Image& image) {
  const std::span<const Rgba8> texels = image.pixels();
  summary_.is_translucent = image.channels() == Channels::rgba &&
                            std::ranges::any_of(texels, [](Rgba8 t) { return t.a != 255; });
  const std::size_t count = summary_.spread.size();
  for (std::size_t k = 0; k < count; ++k) {
    summary_.spread[k] = texels[texels.size() * (2 * k + 1) / (2 * count)];
  }
  has_summary_ = true;
}

Texture::Texture(Image image) : store_(std::make_unique<TextureStore>(std::move(image))) {}

Texture::Texture(Size size, Channels channels, std::function<Image()> decode)
    : store_(std::make_unique<TextureStore>(size, channels, std::move(decode))) {}

Texture::~Texture() = default;

Size Texture::size() const {
  return store_->size();
}

const Image& Texture::image() const {
  return store_->image();
}

bool Texture::is_translucent() const {
  return store_->channels() == Channels::rgba && store_->summary().is_translucent;
}

}  // namespace pinhole
