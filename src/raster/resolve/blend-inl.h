// Blending and the resolve in one: a vector of pixels takes its fragments from front to back.
// Each sample keeps the share of light that still gets through to it, and each pixel the sum of
// its fragments weighted by that. This equals blending back to front and averaging the samples.

#if defined(PINHOLE_RASTER_RESOLVE_BLEND_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef PINHOLE_RASTER_RESOLVE_BLEND_INL_H
#undef PINHOLE_RASTER_RESOLVE_BLEND_INL_H
#else
#define PINHOLE_RASTER_RESOLVE_BLEND_INL_H
#endif

#include <bit>

#include "simd/vec4-inl.h"

HWY_BEFORE_NAMESPACE();
namespace pinhole::HWY_NAMESPACE {

template <int Samples>
class PixelBlender {
 public:
  HWY_INLINE void reset() {
    transmitted_.fill(ints(1 << kWeightBits));
    red_ = green_ = blue_ = weight_ = ints(0);
  }

  /// Bit s of `samples` says whether the fragment covers sample s.
  HWY_INLINE void add(Ints colors, Ints samples) {
    const auto [red, green, blue, alpha] = unpack_channels(colors);
    const Ints opacity =
        hn::ShiftLeft<7>(alpha) + hn::ShiftRight<1>(alpha + ints(1));  // · 2¹⁵ / 255
    Ints weight = ints(0);
    for (int sample = 0; sample < Samples; ++sample) {
      const Ints stopped =
          hn::IfThenElseZero(hn::TestBit(samples, ints(1 << sample)),
                             hn::ShiftRight<kWeightBits>(transmitted_[sample] * opacity +
                                                         ints(1 << (kWeightBits - 1))));
      transmitted_[sample] = transmitted_[sample] - stopped;
      weight = weight + stopped;
    }
    red_ = red_ + red * weight;
    green_ = green_ + green * weight;
    blue_ = blue_ + blue * weight;
    weight_ = weight_ + weight;
  }

  /// Whether no light gets through to any sample.
  HWY_INLINE bool is_dark() const {
    Ints left = ints(0);
    for (const Ints& share : transmitted_) left = left | share;
    return all(left == ints(0));
  }

  /// Over an opaque background the weights add up to the whole. Otherwise, dividing by their sum
  /// gives straight alpha with no dark fringe.
  HWY_INLINE Ints colors(Rgba8 background) const {
    if (background.a == 255) return pack_channels(mean(red_), mean(green_), mean(blue_), ints(255));
    const Floats weight = to_floats(hn::Max(weight_, ints(1)));
    return pack_channels(round_to_ints(to_floats(red_) / weight),
                         round_to_ints(to_floats(green_) / weight),
                         round_to_ints(to_floats(blue_) / weight), mean(weight_ * ints(255)));
  }

 private:
  /// Integer weights make the sums exact, whatever their order.
  static constexpr int kWeightBits = 15;

  static HWY_INLINE Ints mean(Ints sum) {
    constexpr int kBits = kWeightBits + std::countr_zero(static_cast<unsigned>(Samples));
    return hn::ShiftRight<kBits>(sum + ints(1 << (kBits - 1)));
  }

  std::array<Ints, Samples> transmitted_;
  Ints red_, green_, blue_, weight_;
};

}  // namespace pinhole::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
