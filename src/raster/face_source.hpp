#pragma once

#include <array>

#include "mesh/clusters.hpp"
#include "mesh/corner_attributes.hpp"
#include "mesh/normals.hpp"
#include "pipeline/draw_list.hpp"
#include "raster/shader.hpp"

namespace pinhole {

/// What a list is rasterized for. That decides what each primitive has to carry.
enum class Purpose : std::uint8_t {
  color,
  passes,  ///< Depth, normals and ids, at one sample a pixel.
  depth,   ///< Only the depth of faces, likewise.
  probe,   ///< As for colour, but nothing hides anything.
};

/// A mesh's triangles with the attributes that one shader reads; the others are null.
struct FaceSource {
  const TriangleClusters* clusters = nullptr;
  const std::uint32_t* triangles = nullptr;  ///< `triangle_order`.
  const NormalPacket* normals = nullptr;
  const ColorPacket* colors = nullptr;
  const TangentPacket* tangents = nullptr;
  std::array<const UvPacket*, 2> uvs{};  ///< The two pairs of RecordLayout::uv.
  std::array<glm::mat3x2, 2> texture_from_uv{glm::mat3x2(1), glm::mat3x2(1)};
  ShaderIndex shader = kFlatShader;
  /// Each triangle has one colour all over, which is found at set-up rather than at every pixel.
  bool lit_once = false;
  bool has_alpha = false;  ///< Whether the material or the mesh can let anything show through.
};

/// Whether the faces are not painted, but hide the lines behind them.
bool only_hides(const Draw& draw);
bool has_faces(const Draw& draw);
/// Whether the mesh's colours or the texture can let anything show through.
bool has_alpha(const Draw& draw);

/// `lamps_need_positions` is for `flat` and `smooth` surfaces.
Shader shader_for(const Draw& draw, Purpose purpose, bool lamps_need_positions);
/// Builds whatever the mesh does not have yet.
FaceSource face_source(const Draw& draw, const Shader& shader, ShaderIndex index);

}  // namespace pinhole
