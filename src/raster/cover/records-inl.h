// Writes the records that RecordLayout describes, a vector of primitives at a time.

#if defined(PINHOLE_RASTER_COVER_RECORDS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef PINHOLE_RASTER_COVER_RECORDS_INL_H
#undef PINHOLE_RASTER_COVER_RECORDS_INL_H
#else
#define PINHOLE_RASTER_COVER_RECORDS_INL_H
#endif

#include "raster/bin/triangle_source-inl.h"
#include "raster/cover/setup-inl.h"
#include "raster/shade/light-inl.h"

HWY_BEFORE_NAMESPACE();
namespace pinhole::HWY_NAMESPACE {

/// Writes the identities, which the depth test needs for ties, and returns the records' numbers.
/// Unless `keep_records` follows, the next primitives take the same place.
HWY_INLINE Ints open_records(Tile& tile, const Vec4s& identity) {
  store_vec4s(identity, &tile.records[tile.records_used]);
  return ints(tile.records_used) + vec4_places();
}

HWY_INLINE void keep_records(Tile& tile, int vec4s) {
  tile.records_used += vec4s * kVec4sWords;
}

HWY_INLINE Vec4s flat_identity(Ints order, Ints color) {
  return {bits_as_floats(order), bits_as_floats(ints(kFlatShader)), bits_as_floats(color),
          floats(0)};
}

HWY_INLINE ShaderIndex shader_of(const float* records, RecordId record) {
  return std::bit_cast<ShaderIndex>(records[record + 1]);
}

/// A record's colour with 16-bit channels, from 0 to 1.
HWY_INLINE Vec4s unpack_wide_color(Ints red_green, Ints blue_alpha) {
  return Vec4s{to_floats(red_green & ints(0xFFFF)), to_floats(top_bits<16>(red_green)),
               to_floats(blue_alpha & ints(0xFFFF)), to_floats(top_bits<16>(blue_alpha))} *
         floats(1.0F / 65535);
}

/// Perspective-correct interpolation: value / w is linear on the screen, and so is 1 / w. Taking
/// both relative to the first corner keeps a constant exact, and suits any scale.
class VaryingWriter {
 public:
  HWY_INLINE VaryingWriter(const Outline<3>& outline, Floats area,
                           const std::array<Ndc<Floats>, 3>& ndc, const ClippedTriangle* part,
                           float* records)
      : solver_(outline, area, 1 << kSubpixelBits), part_(part), records_(records) {
    const Floats first_w = floats(1) / ndc[0].inverse_w;
    second_weight_ = ndc[1].inverse_w * first_w;
    third_weight_ = ndc[2].inverse_w * first_w;
    const Slopes weight = solver_(second_weight_ - floats(1), third_weight_ - floats(1));
    const Floats to_pixels = floats(1.0F / (1 << kSubpixelBits));
    store_vec4s({to_floats(outline.x[0]) * to_pixels, to_floats(outline.y[0]) * to_pixels,
                 weight.per_x, weight.per_y},
                records + RecordLayout::kAnchor * kVec4sWords);
  }

  /// From the values at the corners of the whole triangle.
  HWY_INLINE void write(int vec4, Vec4s first, Vec4s second, Vec4s third) const {
    if (HWY_UNLIKELY(part_ != nullptr)) {
      const std::array<Vec4s, 3> whole{first, second, third};
      first = blend(whole, part_->weights[0]);
      second = blend(whole, part_->weights[1]);
      third = blend(whole, part_->weights[2]);
    }
    const Vec4s to_second = (second - first) * second_weight_;
    const Vec4s to_third = (third - first) * third_weight_;
    float* varying = records_ + vec4 * kVec4sWords;
    store_vec4s(first, varying);
    store_vec4s(to_second * solver_.first.per_x + to_third * solver_.second.per_x,
                varying + kVec4sWords);
    store_vec4s(to_second * solver_.first.per_y + to_third * solver_.second.per_y,
                varying + 2 * kVec4sWords);
  }

 private:
  static HWY_INLINE Vec4s blend(const std::array<Vec4s, 3>& values,
                                const std::array<float, 3>& weights) {
    return values[0] * floats(weights[0]) + values[1] * floats(weights[1]) +
           values[2] * floats(weights[2]);
  }

  SlopeSolver solver_;
  Floats second_weight_;
  Floats third_weight_;
  const ClippedTriangle* part_;
  float* records_;
};

/// Turns normals to the side that faces the viewer. It goes by the corners before snapping, which
/// can turn a tiny triangle over and would leave a dark speck.
HWY_INLINE Floats facing_sign(const Frame& frame, const std::array<Ndc<Floats>, 3>& ndc) {
  const Mask clockwise = where((ndc[1].x - ndc[0].x) * (ndc[2].y - ndc[0].y) <
                               (ndc[1].y - ndc[0].y) * (ndc[2].x - ndc[0].x));
  return select(clockwise, floats(frame.clockwise_normal_sign),
                floats(-frame.clockwise_normal_sign));
}

/// Completes opened records. Returns how many vec4s each has.
HWY_INLINE int write_varyings(const Frame& frame, const TriangleSource& source,
                              const Outline<3>& outline, Floats area,
                              const std::array<Ndc<Floats>, 3>& ndc, float* records) {
  if (source.faces.shader == kFlatShader) return 1;
  const Shader& shader = frame.shaders[source.faces.shader];
  if (source.faces.lit_once) {
    const Vec4s identity = source.identity();
    const Vec4s color = unpack_wide_color(bits_of(identity.z), bits_of(identity.w));
    const Vec3s normal = normalize(xyz(source.normal(0, facing_sign(frame, ndc))));
    const Material& material = *shader.material;
    const Vec3s radiance =
        product(xyz(color),
                light_at<LightTerms::directions>(frame, material, normal, normal).diffuse) +
        broadcast(material.emissive);
    store_vec4s(
        flat_identity(bits_of(identity.x), pack_levels(encoded(radiance, floats(255) * color.w))),
        records);
    return 1;
  }

  const RecordLayout layout(shader);
  const VaryingWriter writer(outline, area, ndc, source.part, records);
  if (shader.lit) {
    const Floats sign = facing_sign(frame, ndc);
    writer.write(layout.normal, source.normal(0, sign), source.normal(1, sign),
                 source.normal(2, sign));
  }
  if (shader.has_colors) {
    const auto color = [&](int corner) HWY_ATTR {
      const Vec4s levels = source.color(corner);
      return shader.is_linear ? with_w(decoded(levels), levels.w * floats(1.0F / 255)) : levels;
    };
    writer.write(layout.color, color(0), color(1), color(2));
  }
  if (shader.has_uvs) writer.write(layout.uv, source.uvs(0), source.uvs(1), source.uvs(2));
  if (HWY_UNLIKELY(shader.has_tangents)) {
    writer.write(layout.tangent, source.tangent(0), source.tangent(1), source.tangent(2));
  }
  if (shader.has_positions) {
    writer.write(layout.position, source.position(0), source.position(1), source.position(2));
  }
  return layout.vec4s;
}

}  // namespace pinhole::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
