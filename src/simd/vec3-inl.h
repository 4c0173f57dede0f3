// A direction, a place or a colour in each lane.

#if defined(PINHOLE_SIMD_VEC3_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef PINHOLE_SIMD_VEC3_INL_H
#undef PINHOLE_SIMD_VEC3_INL_H
#else
#define PINHOLE_SIMD_VEC3_INL_H
#endif

#include <glm/vec3.hpp>

#include "simd/vec4-inl.h"

HWY_BEFORE_NAMESPACE();
namespace pinhole::HWY_NAMESPACE {

struct Vec3s {
  Floats x, y, z;
};

HWY_INLINE Vec3s broadcast(const glm::vec3& vector) {
  return {floats(vector.x), floats(vector.y), floats(vector.z)};
}
HWY_INLINE Vec3s thrice(Floats value) {
  return {value, value, value};
}
HWY_INLINE Vec3s xyz(const Vec4s& vector) {
  return {vector.x, vector.y, vector.z};
}
HWY_INLINE Vec4s with_w(const Vec3s& vector, Floats w) {
  return {vector.x, vector.y, vector.z, w};
}

HWY_INLINE Vec3s operator+(const Vec3s& a, const Vec3s& b) {
  return {a.x + b.x, a.y + b.y, a.z + b.z};
}
HWY_INLINE Vec3s operator-(const Vec3s& a, const Vec3s& b) {
  return {a.x - b.x, a.y - b.y, a.z - b.z};
}
HWY_INLINE Vec3s operator*(const Vec3s& a, Floats factor) {
  return {a.x * factor, a.y * factor, a.z * factor};
}
HWY_INLINE Vec3s product(const Vec3s& a, const Vec3s& b) {
  return {a.x * b.x, a.y * b.y, a.z * b.z};
}
HWY_INLINE Vec3s quotient(const Vec3s& a, const Vec3s& b) {
  return {a.x / b.x, a.y / b.y, a.z / b.z};
}
HWY_INLINE Vec3s select(Mask mask, const Vec3s& yes, const Vec3s& no) {
  return {select(mask, yes.x, no.x), select(mask, yes.y, no.y), select(mask, yes.z, no.z)};
}
/// NaN gives `low`.
HWY_INLINE Vec3s clamp(const Vec3s& a, float low, float high) {
  return {clamp(a.x, low, high), clamp(a.y, low, high), clamp(a.z, low, high)};
}
/// From `from` at a share of 0 to `to` at 1, for Floats and vectors of them.
template <class Value>
HWY_INLINE Value lerp(const Value& from, const Value& to, Floats share) {
  return from + (to - from) * share;
}

/// These two take no NaN.
HWY_INLINE Floats largest(const Vec3s& a) {
  return hn::Max(a.x, hn::Max(a.y, a.z));
}
HWY_INLINE Floats smallest(const Vec3s& a) {
  return hn::Min(a.x, hn::Min(a.y, a.z));
}
HWY_INLINE Floats average(const Vec3s& a) {
  return (a.x + a.y + a.z) * floats(1.0F / 3);
}

HWY_INLINE Floats dot(const Vec3s& a, const Vec3s& b) {
  return a.x * b.x + a.y * b.y + a.z * b.z;
}
HWY_INLINE Vec3s cross(const Vec3s& a, const Vec3s& b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
HWY_INLINE Vec3s normalize(const Vec3s& vector) {
  return vector * (floats(1) / hn::Sqrt(dot(vector, vector)));
}
/// The same for a vector of any magnitude. Zero stays zero.
HWY_INLINE Vec3s direction_of(const Vec3s& vector) {
  const Floats size = hn::Abs(vector.x) + hn::Abs(vector.y) + hn::Abs(vector.z);
  // The power of two that undoes its exponent.
  const Vec3s scaled =
      vector * bits_as_floats(ints(0x7F000000) - (bits_of(size) & ints(0x7F800000)));
  return scaled * (floats(1) / hn::Sqrt(at_least(dot(scaled, scaled), 1e-20F)));
}

}  // namespace pinhole::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
