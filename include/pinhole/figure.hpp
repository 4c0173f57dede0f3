#pragma once

#include <optional>
#include <string>

#include "pinhole/render.hpp"

// Other ways to show a scene at one moment. Everything here throws Error on a fault in the scene.
namespace pinhole {

/// The text of an SVG file. Strokes, points, labels and unlit or flat fills are vectors; any other
/// faces are one embedded picture beneath them.
std::string render_svg(const Scene& scene, double seconds = 0, const RenderOptions& options = {});

/// Pixels of an image, from its top left corner.
struct Crop {
  int x = 0;
  int y = 0;
  int width = 0;
  int height = 0;
};

struct Magnification {
  int factor = 16;  ///< The side of each pixel's square.
  std::optional<Crop> crop;
};

/// Each pixel as a square, with the grid, each sample's place and owner, and the triangles' true
/// edges. Throws Error if the crop leaves the image, or the result is larger than an image can be.
Image render_magnified(const Scene& scene, const Magnification& magnification, double seconds = 0,
                       const RenderOptions& options = {});

}  // namespace pinhole
