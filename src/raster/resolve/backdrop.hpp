#pragma once

#include "raster/frame.hpp"

namespace pinhole {

/// What is seen where no primitive is, beyond the background's colour.
class FrameBackdrop {
 public:
  explicit FrameBackdrop(const Frame& frame);
  FrameBackdrop(const FrameBackdrop&) = delete;
  FrameBackdrop& operator=(const FrameBackdrop&) = delete;

  bool varies() const { return shows_environment || picture.map != nullptr || ground != nullptr; }

  bool shows_environment = false;
  glm::mat3 ray_from_screen{1};  ///< From (x, y, 1) in pixels to a direction in light space.
  BoundMap picture;              ///< Its `texture_from_uv` starts from pixels.
  const Ground* ground = nullptr;

 private:
  TextureMap picture_map_;
};

}  // namespace pinhole
