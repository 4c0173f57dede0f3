// From fragments to points of their triangles.

#if defined(PINHOLE_RASTER_PHYSICAL_SURFACE_POINT_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef PINHOLE_RASTER_PHYSICAL_SURFACE_POINT_INL_H
#undef PINHOLE_RASTER_PHYSICAL_SURFACE_POINT_INL_H
#else
#define PINHOLE_RASTER_PHYSICAL_SURFACE_POINT_INL_H
#endif

#include <span>
#include <utility>

#include "raster/physical/shade_physical.hpp"
#include "raster/shade/interpolate-inl.h"

HWY_BEFORE_NAMESPACE();
namespace pinhole::HWY_NAMESPACE {

/// What a record says about a point of its triangle, in light space.
struct SurfacePoint {
  Vec4s color;     ///< The draw's times the mesh's, linear.
  Floats opacity;  ///< The draw's alpha, which comes after a cut-out's test. `color` lacks it.
  Varying uvs;     ///< The first set in x and y, the second in z and w.
  Varying position;
  Vec3s normal;  ///< Unit, on the viewer's side.
  Vec3s to_viewer;
  Floats side;    ///< 1 on the front and −1 on the back.
  Floats turn;    ///< The square of the angle by which the normal turns across the pixel.
  Vec4s tangent;  ///< The mesh's own.
};

/// From fragment `first` on. `set_directions` completes them.
HWY_NOINLINE inline void interpolate_points(const Shader& shader, const Tile& tile,
                                            const Fragments& fragments, int first,
                                            std::span<SurfacePoint> points) {
  const RecordLayout layout(shader);
  for (std::size_t i = 0; i < points.size(); ++i, first += kLanes) {
    const EachRecord records{tile.records.data(), &fragments.records[first]};
    const Interpolator at(records, load(&fragments.x[first]), load(&fragments.y[first]));
    SurfacePoint& point = points[i];
    const Vec4s identity = records[0];
    point.color = unpack_wide_color(bits_of(identity.z), bits_of(identity.w));
    point.opacity = std::exchange(point.color.w, floats(1));
    if (shader.has_colors) {
      const Vec4s own = at.value(layout.color);
      point.color = product(point.color, with_w(clamp(xyz(own), 0, 1), own.w));
    }
    if (shader.has_uvs) point.uvs = at.varying(layout.uv);
    if (!shader.lit) continue;

    point.position = at.varying(layout.position);
    const Varying normal = at.varying(layout.normal);
    point.normal = xyz(normal.value);
    point.side = sign_of(normal.value.w);
    point.turn =
        dot(xyz(normal.per_x), xyz(normal.per_x)) + dot(xyz(normal.per_y), xyz(normal.per_y));
    if (shader.has_tangents) point.tangent = at.value(layout.tangent);
  }
}

HWY_NOINLINE inline void set_directions(bool has_eye, std::span<SurfacePoint> points) {
  for (SurfacePoint& point : points) {
    const Floats per_length =
        floats(1) / hn::Sqrt(at_least(dot(point.normal, point.normal), 1e-20F));
    point.normal = point.normal * per_length;
    point.turn = point.turn * square(per_length);
    point.to_viewer =
        has_eye ? direction_of(xyz(point.position.value) * floats(-1)) : broadcast({0, 0, 1});
  }
}

}  // namespace pinhole::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
