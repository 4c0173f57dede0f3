#pragma once

#include <filesystem>
#include <glm/mat4x4.hpp>
#include <glm/vec2.hpp>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "pinhole/scene.hpp"

// The `transforms.json` of NeRF and nerfstudio: a calibrated camera for each frame.
namespace pinhole {

/// One frame's camera, in that format's conventions.
struct PosedCamera {
  Size size;
  glm::dvec2 focal{1};   ///< In pixels; if `orthographic`, in pixels a unit.
  glm::dvec2 center{0};  ///< In pixels from the image's top left corner: OpenCV's, plus a half.
  glm::dmat4 world_from_camera{1};  ///< The camera looks along its own −z, with +y up.
  std::optional<double> seconds = {};
  std::string image_file = {};
  std::string depth_file = {};
  bool orthographic = false;  ///< nerfstudio's ORTHOPHOTO.

  /// The same view as a scene's camera, for a scene of this `size`.
  Camera camera() const;
  /// The same view in an image of another size. Throws Error if that has another shape.
  PosedCamera resized(Size other) const;
};

/// `size` is for a file that gives none. Throws Error, naming the frame, on a fault, and on
/// distortion or a lens that is neither a pinhole nor orthographic.
std::vector<PosedCamera> parse_cameras(std::string_view json, Size size);
std::vector<PosedCamera> load_cameras(const std::filesystem::path& path, Size size);

/// The text that `parse_cameras` reads back as the same cameras.
std::string cameras_json(std::span<const PosedCamera> cameras);

}  // namespace pinhole
