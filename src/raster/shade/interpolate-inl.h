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

/// Either of those, found out as it comes.
struct AnyRecords {
  HWY_INLINE AnyRecords(const float* records, const RecordId* ids)
      : each{records, ids}, are_same(all_equal(load(ids))) {}

  HWY_INLINE Vec4s operator[](int vec4) const {
    return are_same ? SameRecord{each.records + *each.ids}[vec4] : each[vec4];
  }

  EachRecord each;
  bool are_same;
};

/// Four values, and how they change from one pixel to the next.
struct Varying {
  Vec4s value, per_x, per_y;

  HWY_INLINE void store_first_pair(TexturePoint& point) const {
    point.set(value.x, value.y, per_x.x, per_y.x, per_x.y, per_y.y);
  }
  HWY_INLINE void store_second_pair(TexturePoint& point) const {
    point.set(value.z, value.w, per_x.z, per_y.z, per_x.w, per_y.w);
  }
};

/// The part of interpolating at a point that all of a record's varyings share.
struct Perspective {
  Floats dx, dy;          ///< From the first corner, times w / w₀.
  Floats inverse_weight;  ///< This and `weight` are only for slopes.
  Slopes weight;

  HWY_INLINE void set(const Vec4s& anchor, Floats x, Floats y, bool for_slopes = true) {
    x = x - anchor.x;
    y = y - anchor.y;
    const Floats inverse = floats(1) / (floats(1) + (anchor.z * x + anchor.w * y));
    dx = x * inverse;
    dy = y * inverse;
    if (!for_slopes) return;
    inverse_weight = inverse;
    weight.per_x = anchor.z;
    weight.per_y = anchor.w;
  }

  template <class Record>
  HWY_INLINE Vec4s value(const Record& record, int vec4) const {
    return record[vec4] + (record[vec4 + 1] * dx + record[vec4 + 2] * dy);
  }

  /// The slopes are by the quotient rule.
  template <class Record>
  HWY_INLINE Varying varying(const Record& record, int vec4) const {
    const Vec4s per_x = record[vec4 + 1];
    const Vec4s per_y = record[vec4 + 2];
    const Vec4s change = per_x * dx + per_y * dy;
    return {record[vec4] + change, (per_x - change * weight.per_x) * inverse_weight,
            (per_y - change * weight.per_y) * inverse_weight};
  }
};

template <class Record>
class Interpolator {
 public:
  HWY_INLINE Interpolator(const Record& record, Floats x, Floats y) : record_(record) {
    at_.set(record[RecordLayout::kAnchor], x, y);
  }

  HWY_INLINE Vec4s value(int vec4) const { return at_.value(record_, vec4); }
  HWY_INLINE Varying varying(int vec4) const { return at_.varying(record_, vec4); }

 private:
  Record record_;
  Perspective at_;
};

}  // namespace pinhole::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
