#include "raster/resolve/backdrop.hpp"

#include <algorithm>

#include "base/matrices.hpp"

namespace pinhole {
namespace {

glm::mat3 rays_of(const Frame& frame) {
  if (!frame.has_eye) return {glm::vec3(0), glm::vec3(0), {0, 0, -1}};
  // The eye is the origin, so the way to a pixel's point on the near plane is its ray.
  const glm::dmat4 m = frame.light_from_screen();
  const glm::dvec4 corner = m[2] + m[3];
  const double scale = (corner.w < 0 ? -1 : 1) / largest(glm::abs(glm::dvec3(corner)));
  return glm::dmat3(m[0], m[1], corner) * scale;
}

/// The picture keeps its shape and is cropped, about its centre, to fill the frame.
glm::mat3x2 covering(Size picture, Size frame) {
  const glm::dvec2 texels(picture.width, picture.height);
  const glm::dvec2 pixels(frame.width, frame.height);
  const glm::dvec2 per_pixel = std::min(texels.x / pixels.x, texels.y / pixels.y) / texels;
  return glm::dmat3x2({per_pixel.x, 0}, {0, per_pixel.y}, 0.5 - per_pixel * pixels / 2.0);
}

}  // namespace

FrameBackdrop::FrameBackdrop(const Frame& frame) {
  const Lighting& lighting = frame.list->lighting;
  if (lighting.shows_environment && frame.lights.environment != nullptr) {
    shows_environment = true;
    ray_from_screen = rays_of(frame);
  } else if (lighting.backdrop) {
    picture_map_ = {
        .texture = lighting.backdrop,
        .wrap_u = Wrap::clamp,
        .wrap_v = Wrap::clamp,
        .texture_from_uv = covering(lighting.backdrop->image().size(), frame.list->size)};
    picture = {&picture_map_, &mipmaps_of(*lighting.backdrop, Encoding::as_stored)};
  }
  const ShadowViews* shadows = frame.lights.shadows;
  if (shadows != nullptr && shadows->ground) ground = &*shadows->ground;
}

}  // namespace pinhole
