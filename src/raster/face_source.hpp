#pragma once

#include <array>

#include "mesh/clusters.hpp"
#include "mesh/corner_attributes.hpp"
#include "mesh/normals.hpp"
#include "pipeline/draw_list.hpp"
#include "raster/shader.hpp"

namespace pinhole {

/// A mesh's triangles with the attributes that one shader reads; the others are null.
struct FaceSource {
  const TriangleClusters* clusters = nullptr;
  const std::uint32_t* triangles = nullptr;  ///< `triangle_order`.
  const NormalPacket* normals = nullptr;
  const ColorPacket* colors = nullptr;
  std::array<const UvPacket*, 2> uvs{};  ///< For the texture and the emissive texture.
  ShaderIndex shader = kFlatShader;
  /// Each triangle has one colour all over, which is found at set-up rather than at every pixel.
  bool lit_once = false;
  bool has_alpha = false;  ///< Whether colours or texture can let anything show through.
};

/// Whether the faces are not painted, but hide the lines behind them.
bool only_hides(const Draw& draw);
bool has_faces(const Draw& draw);

Shader shader_for(const Draw& draw, bool any_positional_lamp);
/// Builds whatever the mesh does not have yet.
FaceSource face_source(const Draw& draw, const Shader& shader, ShaderIndex index);

}  // namespace pinhole
