#pragma once

#include <glm/mat4x4.hpp>
#include <span>

#include "io/models/dxf/records.hpp"
#include "pinhole/mesh.hpp"

namespace pinhole {

/// What entities of one colour draw.
struct DxfShapes {
  Buffer<glm::dvec3> positions;
  Polylines faces;  ///< Each a polygon's corners.
  Polylines lines;
  Buffer<VertexIndex> points;

  void add_face(std::span<const glm::dvec3> corners);
  void add_line(std::span<const glm::dvec3> path);
};

/// Planar entities lie in a space of their own, whose z axis is their group 210.
glm::dmat4 world_from_plane(const DxfRecord& entity);

/// Whether the entity is one that is drawn as a chain of short lines.
bool is_dxf_curve(const DxfRecord& entity);

/// Returns false for an entity of a type that is not drawn. A POLYLINE has `vertices`, and must not
/// be a polyface, whose faces have colours of their own.
bool draw_dxf_entity(const DxfRecord& entity, std::span<const DxfRecord> vertices,
                     DxfShapes& shapes);

}  // namespace pinhole
