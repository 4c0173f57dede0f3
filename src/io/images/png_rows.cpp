#include "io/images/png_rows.hpp"

#include <algorithm>

#include "simd/kernels.hpp"
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "io/images/png_rows.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace pinhole::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;
namespace {

constexpr hn::ScalableTag<std::uint8_t> kBytes;
constexpr hn::ScalableTag<std::uint32_t> kPixels;
constexpr std::size_t kWidth = hn::MaxLanes(kBytes);

// Bytes can only be shuffled within blocks of 16, so RGBA and RGB convert in two steps: between
// four pixels and three words in each block, and between those blocks and a gapless vector.
constexpr std::uint8_t kPackBlock[16]{0, 1, 2, 4, 5, 6, 8, 9, 10, 12, 13, 14, 0, 0, 0, 0};
constexpr std::uint8_t kSpreadBlock[16]{0, 1, 2, 0, 3, 4, 5, 0, 6, 7, 8, 0, 9, 10, 11, 0};
constexpr std::int32_t kPackWords[16]{0, 1, 2, 4, 5, 6, 8, 9, 10, 12, 13, 14, 0, 0, 0, 0};
constexpr std::int32_t kSpreadWords[16]{0, 1, 2, 0, 3, 4, 5, 0, 6, 7, 8, 0, 9, 10, 11, 0};

auto word_order(const std::int32_t* table) {
  const hn::RebindToSigned<decltype(kPixels)> tag;
  return hn::IndicesFromVec(kPixels, hn::And(hn::LoadU(tag, table), hn::Set(tag, kWidth / 4 - 1)));
}

void subtract(std::span<const Rgba8> row, const Rgba8* prediction, int channels,
              std::uint8_t* out) {
  const auto* now = reinterpret_cast<const std::uint8_t*>(row.data());
  const auto* before = reinterpret_cast<const std::uint8_t*>(prediction);
  const auto pack_block = hn::LoadDup128(kBytes, kPackBlock);
  const auto pack_words = word_order(kPackWords);
  std::size_t at = 0;
  for (; at + kWidth <= row.size_bytes(); at += kWidth, out += kWidth / 4 * channels) {
    auto change = hn::Sub(hn::LoadU(kBytes, now + at), hn::LoadU(kBytes, before + at));
    if (channels == 3) {
      const auto blocks = hn::BitCast(kPixels, hn::TableLookupBytes(change, pack_block));
      change = hn::BitCast(kBytes, hn::TableLookupLanes(blocks, pack_words));
    }
    hn::StoreU(change, kBytes, out);
  }
  for (; at < row.size_bytes(); at += 4) {
    for (int i = 0; i < channels; ++i) *out++ = now[at + i] - before[at + i];
  }
}

/// A pixel within a run is free. Otherwise a byte costs more the further it is from zero, unless it
/// repeats the last pixel's.
std::uint64_t estimate_bits(std::span<const Rgba8> row, const Rgba8* prediction) {
  const auto change_at = [&](std::size_t x) HWY_ATTR {
    return hn::Sub(hn::LoadU(kBytes, &row[x].r), hn::LoadU(kBytes, &prediction[x].r));
  };
  const hn::ScalableTag<std::uint64_t> sums;
  auto total = hn::Zero(sums);
  // A multiple of the widest vector, so that every instruction set looks at the same pixels.
  for (std::size_t x = 4; x - (x - 4) % 16 + 16 <= row.size(); x += kWidth / 4) {
    const auto change = change_at(x);
    const auto step = hn::Xor(change, change_at(x - 1));
    const auto drift = hn::BitCast(kPixels, hn::Or(step, hn::Xor(change, change_at(x - 4))));
    const auto size = hn::Min(change, hn::Sub(hn::Zero(kBytes), change));
    const auto most =
        hn::IfThenElse(hn::Eq(step, hn::Zero(kBytes)), hn::Set(kBytes, 1), hn::Set(kBytes, 7));
    const auto bits = hn::BitCast(kPixels, hn::Min(size, most));
    const auto paid =
        hn::IfThenZeroElse(hn::Eq(drift, hn::Zero(kPixels)), hn::Add(bits, hn::Set(kPixels, 1)));
    total = hn::Add(total, hn::SumsOf8(hn::BitCast(kBytes, paid)));
  }
  return hn::GetLane(hn::SumOfLanes(sums, total));
}

void add_alpha(const std::uint8_t* rgb, std::span<Rgba8> out) {
  const auto spread_block = hn::LoadDup128(kBytes, kSpreadBlock);
  const auto spread_words = word_order(kSpreadWords);
  const auto opaque = hn::BitCast(kBytes, hn::Set(kPixels, 0xff000000));
  std::size_t x = 0;
  for (; x + kWidth / 4 <= out.size(); x += kWidth / 4) {
    const auto words = hn::BitCast(kPixels, hn::LoadU(kBytes, rgb + 3 * x));
    const auto blocks = hn::BitCast(kBytes, hn::TableLookupLanes(words, spread_words));
    hn::StoreU(hn::Or(hn::TableLookupBytes(blocks, spread_block), opaque), kBytes, &out[x].r);
  }
  for (; x < out.size(); ++x) out[x] = {rgb[3 * x], rgb[3 * x + 1], rgb[3 * x + 2], 255};
}

std::size_t common_prefix(const std::uint8_t* a, const std::uint8_t* b, std::size_t limit) {
  for (std::size_t at = 0; at < limit; at += kWidth) {
    const auto differs = hn::Ne(hn::LoadU(kBytes, a + at), hn::LoadU(kBytes, b + at));
    const std::intptr_t first = hn::FindFirstTrue(kBytes, differs);
    if (first >= 0) return std::min(at + first, limit);
  }
  return limit;
}

}  // namespace

PngRowKernels row_kernels() {
  return {subtract, estimate_bits, common_prefix, add_alpha};
}

}  // namespace pinhole::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace pinhole {

PngRowKernels png_row_kernels(Simd simd) {
  return PINHOLE_KERNEL(simd, row_kernels)();
}

}  // namespace pinhole
#endif
