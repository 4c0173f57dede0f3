#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "pinhole/mesh.hpp"
#include "pinhole/number.hpp"

// Meshes whose vertices are worked out from expressions, for each moment and copy that needs it.
namespace pinhole {

/// An inline mesh with expressions or keyframes among its positions.
struct MovingMesh {
  std::vector<Vector> positions = {};
  Polylines faces = {};  ///< Polygons, which do not repeat their first index.
  Polylines lines = {};
  // Each of these is empty, or has one entry a vertex or face.
  Buffer<Rgba8> colors = {};
  Buffer<glm::vec3> normals = {};
  Buffer<glm::vec2> uvs = {};
  Buffer<Rgba8> face_colors = {};
};

/// A curve over one range, or a surface over two.
struct Plot {
  struct Variable {
    std::string name;
    Number from = 0;
    Number to = 1;
    Number steps = 1;  ///< There is one more vertex than this. It may use params only.
  };

  std::vector<Variable> over = {};
  Vector position = {};
  std::optional<Paint> color = {};  ///< It can also use the position's `x`, `y` and `z`.
};

using MovingMeshPtr = std::shared_ptr<const MovingMesh>;
using PlotPtr = std::shared_ptr<const Plot>;

}  // namespace pinhole
