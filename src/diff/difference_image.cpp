#include "diff/difference_image.hpp"

#include "simd/kernels.hpp"
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "diff/difference_image.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace pinhole::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

template <class Tag>
void fade_pixels(Tag tag, const Rgba8* golden, std::uint8_t* indices) {
  const auto pixel = hn::BitCast(tag, hn::LoadU(hn::Repartition<std::uint8_t, Tag>(), &golden->r));
  const auto inverse = hn::Not(pixel);
  const auto red = hn::And(inverse, hn::Set(tag, 255));
  const auto twice_green = hn::And(hn::ShiftRight<7>(inverse), hn::Set(tag, 510));
  const auto blue = hn::And(hn::ShiftRight<16>(inverse), hn::Set(tag, 255));
  const auto darkness = hn::ShiftRight<2>(hn::Add(hn::Add(red, twice_green), blue));
  const auto index = hn::ShiftRight<10>(hn::Mul(darkness, hn::ShiftRight<24>(pixel)));
  hn::StoreU(hn::U8FromU32(index), hn::Rebind<std::uint8_t, Tag>(), indices);
}

void fade(std::span<const Rgba8> golden, std::span<std::uint8_t> indices) {
  const hn::ScalableTag<std::uint32_t> many;
  const hn::CappedTag<std::uint32_t, 1> one;
  std::size_t x = 0;
  for (; x + hn::Lanes(many) <= golden.size(); x += hn::Lanes(many)) {
    fade_pixels(many, &golden[x], &indices[x]);
  }
  for (; x < golden.size(); ++x) fade_pixels(one, &golden[x], &indices[x]);
}

}  // namespace pinhole::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace pinhole {

IndexedImage unset_difference_image(Size size) {
  std::vector<Rgba8> palette(kUnmatchedIndex + 1);
  for (std::uint8_t index = 0, grey = 255; index < kForgivenIndex; ++index, --grey) {
    palette[index] = {grey, grey, grey, 255};
  }
  palette[kForgivenIndex] = {255, 220, 0, 255};
  palette[kDifferingIndex] = {255, 0, 0, 255};
  palette[kUnmatchedIndex] = {170, 110, 230, 255};
  return {size, std::move(palette)};
}

void fade_row(std::span<const Rgba8> golden, std::span<std::uint8_t> indices) {
  static const auto kernel = PINHOLE_KERNEL(best_simd(), fade);
  kernel(golden, indices);
}

}  // namespace pinhole
#endif
