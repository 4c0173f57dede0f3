#pragma once

#include "pinhole/simd.hpp"
#include "pipeline/draw_list.hpp"
#include "support/random.hpp"

// Draw lists built in code, for testing the renderers without the scene format.
namespace pinhole::test {

/// One unit a pixel, +y down, +z away from the viewer.
DrawList pixel_space(Size size, int samples = 4);
/// From the origin along −z, 90° from top to bottom.
DrawList perspective_space(Size size, int samples, double near, double far);

/// The list owns the mesh.
Draw& add_draw(DrawList& list, MeshData mesh, const Color& color = kWhite);

/// The same, with a stroke and no fill.
Draw& add_stroked(DrawList& list, MeshData mesh, Stroke stroke);

/// Gives a draw a material of its own, which the list owns.
Material& add_material(DrawList& list, Draw& draw);

/// A closed, bumpy ball of radius about 1, wound outward.
MeshData bumpy_ball(int rings, int sectors, Random& random);

Image render_fast(const DrawList& list, Simd simd = best_simd(), int threads = 0);
std::size_t count_differences(const Image& a, const Image& b);

}  // namespace pinhole::test
