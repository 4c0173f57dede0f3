#include <fmt/core.h>

#include <algorithm>

#include "base/portable_math.hpp"
#include "io/datasets/json_string.hpp"
#include "pinhole/cameras.hpp"

namespace pinhole {
namespace {

std::string model_member(const PosedCamera& camera) {
  return fmt::format(R"("camera_model": "{}")", camera.orthographic ? "ORTHOPHOTO" : "OPENCV");
}

/// Twelve digits hide the rounding in which one lens differs from frame to frame. NeRF's own
/// loader reads only the angle.
std::string lens_members(const PosedCamera& camera) {
  std::string text = fmt::format(
      R"("w": {}, "h": {}, "fl_x": {:.12g}, "fl_y": {:.12g}, "cx": {:.12g}, "cy": {:.12g})",
      camera.size.width, camera.size.height, camera.focal.x, camera.focal.y, camera.center.x,
      camera.center.y);
  if (camera.orthographic) return text;
  return text + fmt::format(R"(, "camera_angle_x": {:.12g})",
                            2 * portable::atan2(camera.size.width, 2 * camera.focal.x));
}

/// Adding zero turns −0 into 0.
std::string rows_of(const glm::dmat4& matrix) {
  std::string text;
  for (int row = 0; row < 4; ++row) {
    text += fmt::format("{}\n      [{}, {}, {}, {}]", row > 0 ? "," : "", matrix[0][row] + 0.0,
                        matrix[1][row] + 0.0, matrix[2][row] + 0.0, matrix[3][row] + 0.0);
  }
  return text;
}

}  // namespace

std::string cameras_json(std::span<const PosedCamera> cameras) {
  const std::string first_lens = cameras.empty() ? "" : lens_members(cameras.front());
  const std::string first_model = model_member(cameras.empty() ? PosedCamera() : cameras.front());
  const bool has_one_lens =
      !cameras.empty() && std::ranges::all_of(cameras, [&](const PosedCamera& camera) {
        return lens_members(camera) == first_lens;
      });
  std::string text = "{\n  " + first_model + ",\n";
  if (has_one_lens) text += "  " + first_lens + ",\n";
  text += "  \"frames\": [";
  for (const PosedCamera& camera : cameras) {
    text += &camera == cameras.data() ? "\n    {" : ",\n    {";
    if (!camera.image_file.empty()) {
      text += "\"file_path\": " + json_string(camera.image_file) + ", ";
    }
    if (!camera.depth_file.empty()) {
      text += "\"depth_file_path\": " + json_string(camera.depth_file) + ", ";
    }
    if (camera.seconds) text += fmt::format("\"time\": {}, ", *camera.seconds);
    if (model_member(camera) != first_model) text += model_member(camera) + ", ";
    if (!has_one_lens) text += lens_members(camera) + ", ";
    text += "\"transform_matrix\": [" + rows_of(camera.world_from_camera) + "]}";
  }
  return text + "\n  ]\n}\n";
}

}  // namespace pinhole
