// Reads a vector of one draw's triangles from their packets.

#if defined(PINHOLE_RASTER_BIN_TRIANGLE_SOURCE_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef PINHOLE_RASTER_BIN_TRIANGLE_SOURCE_INL_H
#undef PINHOLE_RASTER_BIN_TRIANGLE_SOURCE_INL_H
#else
#define PINHOLE_RASTER_BIN_TRIANGLE_SOURCE_INL_H
#endif

#include "pipeline/projection-inl.h"
#include "raster/frame.hpp"
#include "simd/vec4-inl.h"

HWY_BEFORE_NAMESPACE();
namespace pinhole::HWY_NAMESPACE {

HWY_INLINE ClipPoint<Floats> in_all_lanes(const ClipPoint<float>& clip) {
  return {floats(clip.x), floats(clip.y), floats(clip.depth), floats(clip.w)};
}

HWY_INLINE Floats load_shorts(const std::int16_t* from) {
  return to_floats(
      hn::PromoteTo(kInts, hn::LoadU(hn::Rebind<std::int16_t, decltype(kInts)>(), from)));
}

struct TriangleSource {
  /// `first` is packet · 16 + lane. With `clipped`, the attributes are those at its corners.
  HWY_INLINE TriangleSource(const Frame& frame, std::uint32_t draw, std::uint32_t first,
                            const ClippedTriangle* clipped = nullptr)
      : state(frame.states[draw]),
        faces(frame.face_sources[frame.sources[draw].faces]),
        first_order(frame.sources[draw].first_face),
        packet(first / kPacketSize),
        lane(first % kPacketSize),
        part(clipped) {}

  HWY_INLINE void move_to(std::uint32_t first) {
    packet = first / kPacketSize;
    lane = first % kPacketSize;
  }

  /// The first vec4 of each record: see RecordLayout.
  HWY_INLINE Vec4s identity() const {
    const Ints triangle = load_words(faces.triangles + packet * kPacketSize + lane);
    return {bits_as_floats((ints(first_order) + triangle) ^ ints(state.order_flip)),
            bits_as_floats(ints(static_cast<std::int32_t>(faces.shader))),
            bits_as_floats(ints(static_cast<std::int32_t>(state.color[0]))),
            bits_as_floats(ints(static_cast<std::int32_t>(state.color[1])))};
  }

  HWY_INLINE Floats coordinate(int corner, int axis) const {
    return load(&faces.clusters->positions[packet].corners[corner][axis][lane]);
  }

  HWY_INLINE ClipPoint<Floats> clip_position(int corner) const {
    return transform(state.clip_from_mesh, coordinate(corner, 0), coordinate(corner, 1),
                     coordinate(corner, 2));
  }

  /// In light space, with the scale in w.
  HWY_INLINE Vec4s position(int corner) const {
    const Floats x = coordinate(corner, 0), y = coordinate(corner, 1), z = coordinate(corner, 2);
    const auto& rows = state.position_rows;
    return {apply_row(rows[0], x, y, z), apply_row(rows[1], x, y, z), apply_row(rows[2], x, y, z),
            floats(state.scale)};
  }

  /// In light space, times `sign`, and of no particular length. w is negative on a back face.
  HWY_INLINE Vec4s normal(int corner, Floats sign) const {
    std::array<Floats, 3> stored;
    std::array<Floats, 3> turned;
    for (int axis = 0; axis < 3; ++axis) {
      stored[axis] = load_shorts(&faces.normals[packet].corners[corner][axis][lane]) * sign;
    }
    for (int axis = 0; axis < 3; ++axis) {
      const auto& row = state.normal_rows[axis];
      turned[axis] =
          floats(row[0]) * stored[0] + floats(row[1]) * stored[1] + floats(row[2]) * stored[2];
    }
    return {turned[0], turned[1], turned[2], sign * floats(state.handedness)};
  }

  /// In light space, with the sign of the bitangent in w.
  HWY_INLINE Vec4s tangent(int corner) const {
    const auto stored = [&](int axis) HWY_ATTR {
      return load_shorts(&faces.tangents[packet].corners[corner][axis][lane]);
    };
    const auto turned = [&](const std::array<float, 4>& row) HWY_ATTR {
      return apply_row({row[0], row[1], row[2], 0}, stored(0), stored(1), stored(2));
    };
    const auto& rows = state.position_rows;
    return {turned(rows[0]), turned(rows[1]), turned(rows[2]),
            stored(3) * floats(state.handedness)};
  }

  /// In levels of 255.
  HWY_INLINE Vec4s color(int corner) const {
    return unpack_levels(load_words(&faces.colors[packet].corners[corner][0][lane]));
  }

  /// Those of RecordLayout::uv.
  HWY_INLINE Vec4s uvs(int corner) const {
    std::array<Floats, 4> mapped{floats(0), floats(0), floats(0), floats(0)};
    for (int map = 0; map < 2; ++map) {
      if (faces.uvs[map] == nullptr) continue;
      const glm::mat3x2& m = faces.texture_from_uv[map];
      const Floats u = load(&faces.uvs[map][packet].corners[corner][0][lane]);
      const Floats v = load(&faces.uvs[map][packet].corners[corner][1][lane]);
      mapped[2 * map] = floats(m[0].x) * u + floats(m[1].x) * v + floats(m[2].x);
      mapped[2 * map + 1] = floats(m[0].y) * u + floats(m[1].y) * v + floats(m[2].y);
    }
    return {mapped[0], mapped[1], mapped[2], mapped[3]};
  }

  const DrawState& state;
  const FaceSource& faces;
  Order first_order;
  std::size_t packet;
  std::size_t lane;
  const ClippedTriangle* part;
};

}  // namespace pinhole::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
