#pragma once

#include <functional>
#include <glm/mat4x4.hpp>
#include <optional>
#include <string>
#include <vector>

#include "pinhole/scene.hpp"

namespace pinhole::bench {

struct Instance {
  glm::mat4 world_from_mesh;
  glm::vec4 color;  ///< sRGB.
};

/// The camera swings about the y axis and looks at the origin, with 45° from top to bottom.
struct Orbit {
  double radius = 3;
  double height = 0.6;
  double swing_degrees = 180;  ///< Its azimuth is this times sin t.
  double near = 0.5;
  double far = 50;
};

/// One scene, in terms that both renderers can take.
struct Workload {
  enum class Primitive { triangles, lines, points };

  MeshPtr mesh;
  Primitive primitive = Primitive::triangles;
  bool lit = false;
  bool culled = false;
  std::optional<Image> texture = {};
  Orbit orbit = {};
  /// Translucent ones are listed from back to front.
  std::vector<Instance> instances{{glm::mat4(1), glm::vec4(1)}};
  /// Where the instances move: pinhole gets expressions, and llvmpipe the same formulas in C++.
  std::optional<Object> moving = {};
  std::function<void(double seconds, std::vector<Instance>&)> move = {};
  /// Replaces the orbit.
  std::function<glm::mat4(double seconds)> clip_from_world = {};
  float line_width = 1;
  float corner_size = 0;  ///< Of a point at each end of a line; 0 for none.
};

inline constexpr Color kBackground{0.125F, 0.16F, 0.19F, 1};
inline constexpr float kAmbient = 0.12F;
inline constexpr double kPointSize = 2;
/// The way that each light travels, and its intensity.
inline constexpr std::array<std::array<float, 4>, 2> kLights{
    {{-0.48F, -0.64F, -0.6F, 0.75F}, {0.8F, 0, 0.6F, 0.3F}}};

struct WorkloadMaker {
  std::string name;
  std::function<Workload()> make;
};

/// Odd seeds use a lumpy ball and even ones a knot; `mesh_file` replaces the smaller mesh.
std::vector<WorkloadMaker> workloads(int seed, const std::string& mesh_file);

Scene as_scene(const Workload& workload, Size size, int samples);

}  // namespace pinhole::bench
