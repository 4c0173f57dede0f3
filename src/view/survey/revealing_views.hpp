#pragma once

#include "pipeline/draw_list.hpp"
#include "raster/rasterizer.hpp"

// Pictures of what a model's own look hides. Each starts from an orthographic view of it.
namespace pinhole {

/// The normals as the file has them, which shading would turn to agree with the winding. Their
/// right, up and toward the viewer are red, green and blue. Back faces have red stripes.
Image draw_normals(DrawList list, Rasterizer& rasterizer);

/// Makes every face translucent.
void see_through(DrawList& list);

/// Takes away the half of `bounds` that the unit axis `toward` points to, which must face the
/// viewer. Back faces get one flat colour, so that a solid looks solid where it is cut.
void cut_open(DrawList& list, const Box& bounds, const glm::dvec3& toward);

}  // namespace pinhole
