#include "io/images/png_compress.hpp"

#include <libdeflate.h>

#include <algorithm>
#include <cstring>
#include <utility>
#include <vector>

#include "base/parallel.hpp"
#include "io/images/png_chunks.hpp"
#include "io/images/png_matcher.hpp"

namespace pinhole {
namespace {

constexpr std::size_t kBandBytes = 256 << 10;  ///< A band stays in the second-level cache.

struct Bands {
  explicit Bands(const PngRows& all)
      : row_bytes(1 + all.bytes),
        rows(std::clamp<std::size_t>(kBandBytes / row_bytes, 1, all.pixels.height())),
        count((all.pixels.height() + rows - 1) / rows),
        room(deflate_block_bound(rows * row_bytes)) {}

  std::size_t row_bytes;
  std::size_t rows;
  std::size_t count;
  std::size_t room;  ///< For one band's output.
};

struct CompressedBand {
  std::size_t raw_size;
  std::size_t size;
  std::uint32_t adler;
};

/// Each thread keeps one, so that later frames touch no new pages. It is under a megabyte unless
/// one row is longer than a band.
struct Workspace {
  void make_room(std::size_t band_bytes) {
    filtered.resize(band_bytes + kDeflatePadding);
    sequences.resize(band_bytes / 6);  // Two pixels each, or more.
    block.resize(deflate_block_room(band_bytes));
  }

  Bytes filtered;
  Buffer<Sequence> sequences;
  Bytes block;
  Buffer<PngMatcher> matcher = Buffer<PngMatcher>(1);
};

/// The filters that are quick to undo too. Each takes one other pixel from every pixel.
class RowFilter {
 public:
  RowFilter(const PngRows& rows, const PngRowKernels& kernels)
      : image_(rows.pixels),
        is_packed_(rows.is_packed),
        kernels_(kernels),
        blank_(image_.width()) {}

  /// Judged by a sample of the rows. One filter for the band keeps its bytes alike. `up` suits most
  /// pictures, `sub` those that change less across than down, and `none` dense line work.
  PngFilter choose(int top, int bottom) const {
    constexpr int kSampleEvery = 11;
    // The estimate cannot see that a shape repeats from row to row, which `up` destroys.
    constexpr std::array<std::pair<PngFilter, int>, 3> kWeights{
        {{PngFilter::up, 8}, {PngFilter::sub, 7}, {PngFilter::none, 6}}};
    PngFilter best = PngFilter::up;
    std::uint64_t least = UINT64_MAX;
    for (const auto& [filter, weight] : kWeights) {
      if (is_packed_ && filter == PngFilter::sub) continue;  // It would take the wrong pixel.
      std::uint64_t cost = 0;
      for (int y = bottom - 1; y >= top && cost < least; y -= kSampleEvery) {
        cost += weight * kernels_.estimate_bits(image_.row(y).subspan(1), prediction(filter, y));
      }
      if (cost < least) best = filter;
      least = std::min(least, cost);
    }
    return best;
  }

  void apply(PngFilter filter, int y, std::uint8_t* out) const {
    const int channels = stored_channels(image_);
    const std::span<const Rgba8> row = image_.row(y);
    *out++ = static_cast<std::uint8_t>(filter);
    kernels_.subtract(row.first(1), above_or_blank(filter, y), channels, out);
    kernels_.subtract(row.subspan(1), prediction(filter, y), channels, out + channels);
  }

 private:
  const Rgba8* above_or_blank(PngFilter filter, int y) const {
    return filter == PngFilter::up && y > 0 ? image_.row(y - 1).data() : blank_.data();
  }
  /// For a row from its second pixel on.
  const Rgba8* prediction(PngFilter filter, int y) const {
    return filter == PngFilter::sub ? image_.row(y).data() : above_or_blank(filter, y) + 1;
  }

  const Image& image_;
  bool is_packed_;
  const PngRowKernels& kernels_;
  std::vector<Rgba8> blank_;
};

CompressedBand compress_band(const PngRows& rows, int top, int bottom, const PngRowKernels& kernels,
                             std::uint8_t* out) {
  thread_local Workspace workspace;
  const int channels = stored_channels(rows.pixels);
  const std::uint32_t row_bytes = 1 + rows.bytes;
  workspace.make_room(std::max<std::size_t>(kBandBytes, row_bytes));
  std::uint8_t* const band = workspace.filtered.data();
  PngMatcher& matcher = workspace.matcher.front();
  matcher.start(band, workspace.sequences.data());
  const RowFilter filters(rows, kernels);
  const PngFilter filter = filters.choose(top, bottom);
  // Filtered bytes are small and cheap as literals, so among them only longer matches pay.
  const bool is_plain = filter == PngFilter::none;
  const auto add_row = channels == 3 ? (is_plain ? &PngMatcher::add_row<3, MatchWindow<1>>
                                                 : &PngMatcher::add_row<3, MatchWindow<2>>)
                                     : (is_plain ? &PngMatcher::add_row<4, MatchWindow<1>>
                                                 : &PngMatcher::add_row<4, MatchWindow<2>>);

  std::uint32_t size = 0;
  std::uint32_t adler = 1;
  for (int y = top; y < bottom; ++y, size += row_bytes) {
    filters.apply(filter, y, band + size);
    adler = libdeflate_adler32(adler, band + size, row_bytes);
    (matcher.*add_row)(size, size + row_bytes, kernels.common_prefix);
  }
  std::fill_n(band + size, kDeflatePadding, 0);
  const std::size_t written =
      write_deflate_block({band, size}, matcher.sequences(), matcher.literal_counts(),
                          bottom == rows.pixels.height(), workspace.block.data());
  std::memcpy(out, workspace.block.data(), written);
  return {size, written, adler};
}

/// Adler-32 is a sum of the bytes, from 1, below a sum of those sums.
std::uint32_t extend_adler(std::uint32_t adler, const CompressedBand& band) {
  constexpr std::uint64_t kModulus = 65521;
  const std::uint64_t carried = (adler & 0xffff) + kModulus - 1;
  const std::uint64_t sum = carried + (band.adler & 0xffff);
  const std::uint64_t sums = (adler >> 16) + (band.adler >> 16) + carried * band.raw_size;
  return sums % kModulus << 16 | sum % kModulus;
}

constexpr std::array<std::uint8_t, 2> kZlibHeader{0x78, 0x01};

}  // namespace

std::size_t png_stream_room(const PngRows& rows) {
  const Bands bands(rows);
  return kZlibHeader.size() + bands.count * bands.room + sizeof(std::uint32_t);
}

std::size_t compress_png_rows(const PngRows& rows, Simd simd, std::uint8_t* out) {
  const Bands bands(rows);
  const PngRowKernels kernels = png_row_kernels(simd);
  std::uint8_t* const slots = std::ranges::copy(kZlibHeader, out).out;
  std::vector<CompressedBand> compressed(bands.count);
  parallel_ranges(rows.pixels.height(), bands.rows, [&](std::size_t top, std::size_t bottom) {
    const std::size_t band = top / bands.rows;
    compressed[band] = compress_band(rows, top, bottom, kernels, slots + band * bands.room);
  });

  std::uint8_t* end = slots;
  std::uint32_t adler = 1;
  for (std::size_t band = 0; band < bands.count; ++band) {
    std::memmove(end, slots + band * bands.room, compressed[band].size);
    end += compressed[band].size;
    adler = extend_adler(adler, compressed[band]);
  }
  return std::ranges::copy(big_endian(adler), end).out - out;
}

}  // namespace pinhole
