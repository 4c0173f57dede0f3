// Reads records at pixel centres: the inverse of VaryingWriter.

#if defined(PINHOLE_RASTER_SHADE_INTERPOLATE_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef PINHOLE_RASTER_SHADE_INTERPOLATE_INL_H
#undef PINHOLE_RASTER_SHADE_INTERPOLATE_INL_H
#else
#define PINHOLE_RASTER_SHADE_INTERPOLATE_INL_H
#endif

#include "raster/cover/records-inl.h"
#include "raster/shade/texture-inl.h"

HWY_BEFORE_NAMESPACE();
namespace pinhole::HWY_NAMESPACE {

/// One record in all lanes, as inside a large primitive.
struct SameRecord {
  const float* words;

  HWY_INLINE Vec4s operator[](int vec4) const { return broadcast_vec4(words + vec4 * kVec4sWords); }
};

/// A record for each lane.
struct EachRecord {
  const float* records;
  const RecordId* ids;

  HWY_INLINE Vec4s operator[](int vec4) const {
    return gather_vec4s(records + vec4 * kVec4sWords, ids);
  }
};

template <class Record>
class Interpolator {
 public:
  HWY_INLINE Interpolator(const Record& record, Floats x, Floats y) : record_(record) {
    const Vec4s anchor = record[RecordLayout::kAnchor];
    dx_ = x - anchor.x;
    dy_ = y - anchor.y;
    weight_ = {anchor.z, anchor.w};
    inverse_weight_ = floats(1) / (floats(1) + (weight_.per_x * dx_ + weight_.per_y * dy_));
    dx_ = dx_ * inverse_weight_;
    dy_ = dy_ * inverse_weight_;
  }

  HWY_INLINE Vec4s value(int vec4) const {
    return record_[vec4] + (record_[vec4 + 1] * dx_ + record_[vec4 + 2] * dy_);
  }

  /// The two pairs of texture coordinates, with their slopes by the quotient rule.
  HWY_INLINE void texture_points(int vec4, TexturePoint* first, TexturePoint* second) const {
    const Vec4s per_x = record_[vec4 + 1];
    const Vec4s per_y = record_[vec4 + 2];
    const Vec4s change = per_x * dx_ + per_y * dy_;
    const Vec4s at = record_[vec4] + change;
    const Vec4s along_x = (per_x - change * weight_.per_x) * inverse_weight_;
    const Vec4s along_y = (per_y - change * weight_.per_y) * inverse_weight_;
    if (first != nullptr) *first = {at.x, at.y, {along_x.x, along_y.x}, {along_x.y, along_y.y}};
    if (second != nullptr) *second = {at.z, at.w, {along_x.z, along_y.z}, {along_x.w, along_y.w}};
  }

 private:
  Record record_;
  Floats dx_, dy_, inverse_weight_;
  Slopes weight_;
};

}  // namespace pinhole::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
