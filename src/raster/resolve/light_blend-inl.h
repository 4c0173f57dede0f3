// PixelBlender in linear light. It keeps two sums, since only physical light is tone mapped.

#if defined(PINHOLE_RASTER_RESOLVE_LIGHT_BLEND_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef PINHOLE_RASTER_RESOLVE_LIGHT_BLEND_INL_H
#undef PINHOLE_RASTER_RESOLVE_LIGHT_BLEND_INL_H
#else
#define PINHOLE_RASTER_RESOLVE_LIGHT_BLEND_INL_H
#endif

#include "raster/physical/terms-inl.h"
#include "raster/shade/light-inl.h"

HWY_BEFORE_NAMESPACE();
namespace pinhole::HWY_NAMESPACE {

/// A vector of fragments, as FragmentLight describes them; or all that a pixel has of them.
struct PixelLight {
  Vec4s physical, plain;
  Vec3s passing;
  Floats clear;  ///< The share that is transparent.
};

template <int Samples>
class LightBlender {
 public:
  HWY_INLINE void reset() {
    for (Vec3s& left : transmitted_) left.x = left.y = left.z = floats(1);
    sum_.physical = sum_.plain = with_w(thrice(floats(0)), floats(0));
    sum_.clear = floats(0);
  }

  /// Fragments come from front to back. Bit s of `samples` says whether one covers sample s.
  HWY_INLINE void add(const PixelLight& fragment, Ints samples) {
    const Vec3s through =
        thrice(floats(1) - fragment.physical.w - fragment.plain.w) + fragment.passing;
    Vec3s weight = thrice(floats(0));
    for (int sample = 0; sample < Samples; ++sample) {
      const Mask covers = hn::TestBit(samples, ints(1 << sample));
      Vec3s& left = transmitted_[sample];
      weight = select(covers, weight + left, weight);
      left = select(covers, product(left, through), left);
    }
    weight = weight * floats(1.0F / Samples);
    const Vec4s weights = with_w(weight, average(weight));
    sum_.physical = sum_.physical + product(fragment.physical, weights);
    sum_.plain = sum_.plain + product(fragment.plain, weights);
    sum_.clear = sum_.clear + fragment.clear * weights.w;
  }

  /// Whether so little light gets through to any sample that a float sum would lose it.
  HWY_INLINE bool is_dark() const {
    Floats most = floats(0);
    for (const Vec3s& left : transmitted_) most = hn::Max(most, largest(left));
    return all(where(most < floats(0x1p-40F)));
  }

  HWY_INLINE PixelLight sum() const {
    PixelLight whole = sum_;
    for (const Vec3s& left : transmitted_) {
      whole.clear = whole.clear + average(left) * floats(1.0F / Samples);
    }
    return whole;
  }

 private:
  std::array<Vec3s, Samples> transmitted_;
  PixelLight sum_;
};

/// An edge is mapped as the whole surface would be, and then weighted again by the cover in w.
HWY_INLINE Vec4s tone_mapped(const Vec4s& physical, const Lighting& lighting) {
  const Floats cover = clamp(physical.w, 1e-6F, 1);
  Vec3s light = clamp(xyz(physical) * (floats(lighting.exposure) / cover), 0, 1e12F);
  light = lighting.tone_map == ToneMap::neutral ? neutral_tone(light) : clamp(light, 0, 1);
  return with_w(light * cover, cover);
}

/// RGBA8 words with straight alpha.
HWY_INLINE Ints shown(const Vec3s& light, Floats clear, bool is_opaque) {
  if (is_opaque) return pack_levels(encoded(light, floats(255)));
  // Glass adds light where it hides nothing, and straight alpha can show that only by hiding some.
  const Floats alpha = saturate(hn::Max(floats(1) - clear, largest(light)));
  const Ints colors =
      pack_levels(encoded(light * (floats(1) / at_least(alpha, 1e-6F)), alpha * floats(255)));
  return hn::IfThenElseZero(top_bits<8>(colors) > ints(0), colors);
}

}  // namespace pinhole::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
