#pragma once

#include <cstdint>
#include <functional>
#include <glm/mat3x2.hpp>
#include <memory>

#include "pinhole/image.hpp"

namespace pinhole {

class TextureStore;

/// An image for surfaces. It keeps the mipmaps that renders make of it, so share it between them.
class Texture {
 public:
  explicit Texture(Image image);
  /// An image of that size and those channels, which `decode` makes when it is first needed. A
  /// render may keep only a smaller copy, and call it again, on any thread, for the same pixels.
  Texture(Size size, Channels channels, std::function<Image()> decode);
  ~Texture();

  Size size() const;
  /// These two may have to decode the image, and pass on what that throws.
  const Image& image() const;
  bool is_translucent() const;
  /// For the renderer.
  TextureStore& store() const { return *store_; }

 private:
  std::unique_ptr<TextureStore> store_;
};

enum class Wrap : std::uint8_t { repeat, clamp, mirror };
enum class Filter : std::uint8_t { nearest, linear };
enum class MipFilter : std::uint8_t { none, nearest, linear };

/// A texture and the way a surface reads it.
struct TextureMap {
  std::shared_ptr<const Texture> texture;
  Wrap wrap_u = Wrap::repeat;
  Wrap wrap_v = Wrap::repeat;
  Filter magnify = Filter::linear;
  Filter minify = Filter::linear;
  MipFilter mip = MipFilter::linear;
  int uv_set = 0;
  glm::mat3x2 texture_from_uv{1};

  bool operator==(const TextureMap&) const = default;
};

}  // namespace pinhole
