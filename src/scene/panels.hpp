#pragma once

#include <glm/vec2.hpp>

#include "scene/picture.hpp"

namespace pinhole {

inline constexpr std::size_t kMaxPanels = 256;

/// Where a panel lies.
struct PanelPlace {
  Size unscaled_size;
  glm::ivec2 corner;  ///< In the final image.
  Size size;
};

/// `compiler` is that of the whole scene. Throws Error unless the panel lies within it.
PanelPlace place_of(const ScenePanel& panel, Compiler& compiler);

/// The scene that a panel of that size shows, less its objects.
Scene settings_of(const ScenePanel& panel, Size unscaled_size, const Scene& scene);

/// Gives one scale to those orthographic pictures that fit their height to the same contents.
void share_scales(std::span<Picture* const> pictures);

}  // namespace pinhole
