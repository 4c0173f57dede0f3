#pragma once

#include <cstdint>
#include <glm/mat3x2.hpp>
#include <memory>

#include "pinhole/image.hpp"

namespace pinhole {

class MipmapCache;

/// An image for surfaces. It keeps the mipmaps that renders make of it, so share it between them.
class Texture {
 public:
  explicit Texture(Image image);
  ~Texture();

  const Image& image() const { return image_; }
  bool is_translucent() const { return is_translucent_; }
  /// For the renderer.
  MipmapCache& cache() const { return *cache_; }

 private:
  Image image_;
  bool is_translucent_ = false;
  std::unique_ptr<MipmapCache> cache_;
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
