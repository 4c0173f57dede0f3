// Reads records at pixel centres: the inverse of VaryingWriter.

#if defined(PINHOLE_RASTER_INTERPOLATE_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef PINHOLE_RASTER_INTERPOLATE_INL_H
#undef PINHOLE_RASTER_INTERPOLATE_INL_H
#else
#define PINHOLE_RASTER_INTERPOLATE_INL_H
#endif

#include "raster/records-inl.h"
#include "raster/texture-inl.h"

HWY_BEFORE_NAMESPACE();
namespace pinhole::HWY_NAMESPACE {

/// One record in all lanes, as inside a large primitive.
struct SameRecord {
  const float* words;

  HWY_INLINE Quads operator[](int quad) const { return broadcast_quad(words + quad * kQuadsWords); }
};

/// A record for each lane.
struct EachRecord {
  const float* records;
  const RecordId* ids;

  HWY_INLINE Quads operator[](int quad) const {
    return gather_quads(records + quad * kQuadsWords, ids);
  }
};

template <class Record>
class Interpolator {
 public:
  HWY_INLINE Interpolator(const Record& record, Floats x, Floats y) : record_(record) {
    const Quads anchor = record[RecordLayout::kAnchor];
    dx_ = x - anchor.x;
    dy_ = y - anchor.y;
    weight_ = {anchor.z, anchor.w};
    inverse_weight_ = floats(1) / (floats(1) + (weight_.per_x * dx_ + weight_.per_y * dy_));
    dx_ = dx_ * inverse_weight_;
    dy_ = dy_ * inverse_weight_;
  }

  HWY_INLINE Quads value(int quad) const {
    return record_[quad] + (record_[quad + 1] * dx_ + record_[quad + 2] * dy_);
  }

  /// The two pairs of texture coordinates, with their slopes by the quotient rule.
  HWY_INLINE void texture_points(int quad, TexturePoint* first, TexturePoint* second) const {
    const Quads per_x = record_[quad + 1];
    const Quads per_y = record_[quad + 2];
    const Quads change = per_x * dx_ + per_y * dy_;
    const Quads at = record_[quad] + change;
    const Quads along_x = (per_x - change * weight_.per_x) * inverse_weight_;
    const Quads along_y = (per_y - change * weight_.per_y) * inverse_weight_;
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
