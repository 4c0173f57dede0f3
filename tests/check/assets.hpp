#pragma once

#include <array>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <map>
#include <string>
#include <vector>

#include "pinhole/image.hpp"
#include "pinhole/mesh.hpp"
#include "support/paths.hpp"

// A small repository of assets, as values that a test can damage before they are written.
namespace pinhole::test {

struct Shape {
  std::vector<glm::vec3> positions;
  std::vector<glm::vec3> normals;
  std::vector<glm::vec2> uvs;
  std::vector<Triangle> triangles;

  /// Moves the vertices that lie at `place`.
  void push(const glm::vec3& place, const glm::vec3& way);
  /// Scales about zero, and then moves.
  void transform(float scale, const glm::vec3& shift);
  void turn_inside_out();
  /// The same faces, with the vertices, the faces and their corners in another order.
  void shuffle();
  /// Rounds the positions to multiples of `step`.
  void quantise(float step);
};

/// A cube from −1 to 1 with each face in 4 × 4 squares, or that blown up to a ball.
Shape box();
Shape ball();

struct Assets {
  Assets();

  /// Writes one below s/: robot.gltf, rig.gltf, part.stl, ball.obj, still.json, spin.json or
  /// drift.json.
  void write(const TemporaryFolder& folder, const std::string& file) const;
  /// Replaces text in the file that is written, which must have it.
  void edit(std::string from, std::string to) {
    edits.emplace_back(std::move(from), std::move(to));
  }

  Shape body = box();     ///< Closed, in robot.gltf and part.stl.
  Shape core = ball();    ///< Inside the body.
  Shape arm = box();      ///< On top of the robot, where the clips move it.
  Shape smooth = ball();  ///< Of ball.obj.
  std::map<std::string, Image> maps;
  /// The arm's place at each of 13 frames, for the clips Idle, Walk and Run.
  std::array<std::vector<glm::vec3>, 3> clips;
  std::vector<float> swell;  ///< The weight of the arm's morph target at each frame of Run.
  /// Of rig.gltf, which is the ball with a morph target and a skin, and has no clips.
  std::vector<glm::vec3> bulge;
  std::vector<glm::vec4> weights;
  std::vector<std::pair<std::string, std::string>> edits;
};

}  // namespace pinhole::test
