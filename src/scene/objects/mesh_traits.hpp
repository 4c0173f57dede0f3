#pragma once

#include <array>

#include "pinhole/mesh.hpp"

namespace pinhole {

/// What the defaults of a style depend on. It is known before a computed mesh is.
struct MeshTraits {
  bool has_faces = false;
  bool has_lines = false;
  bool has_points = false;
  bool has_vertex_colors = false;
  bool has_face_colors = false;
  std::array<bool, 2> has_uvs = {};
};

inline MeshTraits traits_of(const MeshData& data) {
  return {!data.triangles.empty(),       !data.lines.empty(),
          !data.points.empty(),          !data.colors.empty(),
          !data.triangle_colors.empty(), {!data.uvs[0].empty(), !data.uvs[1].empty()}};
}

}  // namespace pinhole
