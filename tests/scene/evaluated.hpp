#pragma once

#include <string>

#include "pinhole/error.hpp"
#include "scene/prepared_scene.hpp"

namespace pinhole::test {

/// A scene and its draw list at one time.
struct Evaluated {
  explicit Evaluated(const Scene& source, double seconds = 0) : scene(source) { go_to(seconds); }
  explicit Evaluated(std::string_view json, double seconds = 0)
      : Evaluated(parse_scene(json), seconds) {}

  void go_to(double seconds) { scene.evaluate(scene.at_time(seconds), list); }

  /// Where the matrix of a draw takes a point.
  glm::dvec3 placed(std::size_t draw, glm::dvec3 point = glm::dvec3(0)) const {
    return list.draws.at(draw).world_from_mesh * glm::dvec4(point, 1);
  }

  PreparedScene scene;
  DrawList list;
};

/// Where a point of the world lands: in pixels from the top left corner, and at what z / w.
inline glm::dvec3 pixel_of(const DrawList& list, const glm::dvec3& point) {
  const glm::dvec4 clip =
      list.view.clip_from_view * list.view.view_from_world * glm::dvec4(point, 1);
  return {(1 + clip.x / clip.w) * list.size.width / 2, (1 - clip.y / clip.w) * list.size.height / 2,
          clip.z / clip.w};
}

/// The message with which a scene is refused, or "accepted".
inline std::string refusal(std::string_view json, double seconds = 0) {
  try {
    const Evaluated evaluated(json, seconds);
  } catch (const Error& error) {
    return error.what();
  }
  return "accepted";
}

/// A scene of one cube with these further members.
inline std::string cube_with(const std::string& members) {
  return R"({"objects": [{"mesh": "cube", )" + members + "}]}";
}

}  // namespace pinhole::test
