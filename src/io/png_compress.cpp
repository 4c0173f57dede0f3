#include "io/png_compress.hpp"

#include <libdeflate.h>

#include <algorithm>
#include <cstring>
#include <utility>
#include <vector>

#include "core/parallel.hpp"
#include "io/deflate_block.hpp"
#include "io/png_chunks.hpp"
#include "io/png_rows.hpp"

// A general compressor looks for a match at every byte. Once each row has the row above taken from
// it, a rendered image is mostly runs of one pixel, and what else repeats does so in whole pixels.
// So this one steps by pixels, tries a run first, and then one earlier place found by hash.
namespace pinhole {
namespace {

constexpr std::size_t kBandBytes = 256 << 10;  ///< A band stays in the second-level cache.
constexpr std::uint32_t kShortestMatch = 12;   ///< Shorter ones cost as much as their literals.
constexpr int kHashBits = 12;
/// After each 2^this misses in a row, the search skips one more pixel: noise passes quickly.
constexpr int kPatienceBits = 4;

template <class Word>
Word load(const std::uint8_t* bytes) {
  Word word;
  std::memcpy(&word, bytes, sizeof word);
  return word;
}

/// The next kShortestMatch bytes.
struct Window {
  explicit Window(const std::uint8_t* bytes)
      : head(load<std::uint64_t>(bytes)), tail(load<std::uint32_t>(bytes + 8)) {}

  bool operator==(const Window& other) const {
    return ((head ^ other.head) | (tail ^ other.tail)) == 0;
  }
  std::size_t hash() const {
    return (head * 0x9e3779b97f4a7c15 + tail * 0xc2b2ae3d27d4eb4f) >> (64 - kHashBits);
  }

  std::uint64_t head;
  std::uint64_t tail;
};

/// Finds the sequences in a band of filtered rows.
class Matcher {
 public:
  void start(const std::uint8_t* band, Sequence* sequences) {
    band_ = band;
    first_ = next_ = sequences;
    covered_ = 0;
    has_skipped_ = false;
    last_seen_.fill(0);
    counts_ = {};
  }

  /// The row's filter byte is at `begin`.
  template <std::uint32_t kPixel>
  void add_row(std::uint32_t begin, std::uint32_t end, CommonPrefix common_prefix) {
    const std::uint8_t* const band = band_;
    ++counts_[0][band[begin]];
    count_pixel<kPixel>(band + begin + 1, 1);
    std::uint32_t at = begin + 1 + kPixel;
    for (std::uint32_t misses = 0; at + kShortestMatch <= end;) {
      const Window here(band + at);
      const std::uint32_t seen = std::exchange(last_seen_[here.hash()], at);
      std::uint32_t distance = kPixel;
      std::uint32_t longest = end - at;
      if (here != Window(band + at - kPixel)) {
        distance = at - seen;
        if (here != Window(band + seen) || distance > kMaxMatchDistance) {
          const std::uint32_t step = std::min(1 + (misses++ >> kPatienceBits), longest / kPixel);
          has_skipped_ |= step > 1;
          count_pixel<kPixel>(band + at, step);
          at += step * kPixel;
          continue;
        }
        // A distant match often ends in a run, which is cheaper to continue as one.
        longest = std::min(longest, kMaxMatchLength);
      }
      const std::uint32_t length =
          common_prefix(band + at, band + at - distance, longest) / kPixel * kPixel;
      *next_++ = {at - covered_, length, distance};
      covered_ = at += length;
      misses = 0;
    }
    for (; at < end; at += kPixel) count_pixel<kPixel>(band + at, 1);
  }

  std::span<const Sequence> sequences() const { return {first_, next_}; }

  LiteralCounts literal_counts() const {
    LiteralCounts sum;
    for (std::size_t byte = 0; byte < sum.size(); ++byte) {
      sum[byte] = has_skipped_ ? 1 : 0;
      for (const LiteralCounts& channel : counts_) sum[byte] += channel[byte];
    }
    return sum;
  }

 private:
  template <std::uint32_t kPixel>
  void count_pixel(const std::uint8_t* pixel, std::uint32_t weight) {
    for (std::uint32_t i = 0; i < kPixel; ++i) counts_[i][pixel[i]] += weight;
  }

  const std::uint8_t* band_ = nullptr;
  Sequence* first_ = nullptr;
  Sequence* next_ = nullptr;
  std::uint32_t covered_ = 0;  ///< Where the last sequence ends.
  bool has_skipped_ = false;
  std::array<std::uint32_t, 1 << kHashBits> last_seen_;
  std::array<LiteralCounts, 4> counts_;  ///< By channel, so that increments do not wait in line.
};

struct Bands {
  explicit Bands(const Image& image)
      : row_bytes(1 + static_cast<std::size_t>(image.width()) * stored_channels(image)),
        rows(std::min<std::size_t>(kBandBytes / row_bytes, image.height())),
        count((image.height() + rows - 1) / rows),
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

/// Under a megabyte. Each thread keeps one, so that later frames touch no new pages.
struct Workspace {
  Bytes filtered = Bytes(kBandBytes + kDeflatePadding);
  Buffer<Sequence> sequences = Buffer<Sequence>(kBandBytes / kShortestMatch);
  Bytes block = Bytes(deflate_block_room(kBandBytes));
  Buffer<Matcher> matcher = Buffer<Matcher>(1);
};

CompressedBand compress_band(const Image& image, int top, int bottom, const PngRowKernels& kernels,
                             std::uint8_t* out) {
  thread_local Workspace workspace;
  const int channels = stored_channels(image);
  const std::uint32_t row_bytes = 1 + image.width() * channels;
  std::uint8_t* const band = workspace.filtered.data();
  Matcher& matcher = workspace.matcher.front();
  matcher.start(band, workspace.sequences.data());
  const std::vector<Rgba8> blank(top == 0 ? image.width() : 0);

  std::uint32_t size = 0;
  std::uint32_t adler = 1;
  for (int y = top; y < bottom; ++y, size += row_bytes) {
    band[size] = static_cast<std::uint8_t>(PngFilter::up);
    kernels.subtract(image.row(y), y > 0 ? image.row(y - 1) : blank, channels, band + size + 1);
    adler = libdeflate_adler32(adler, band + size, row_bytes);
    if (channels == 3) {
      matcher.add_row<3>(size, size + row_bytes, kernels.common_prefix);
    } else {
      matcher.add_row<4>(size, size + row_bytes, kernels.common_prefix);
    }
  }
  std::fill_n(band + size, kDeflatePadding, 0);
  const std::size_t written =
      write_deflate_block({band, size}, matcher.sequences(), matcher.literal_counts(),
                          bottom == image.height(), workspace.block.data());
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

std::size_t png_stream_room(const Image& image) {
  const Bands bands(image);
  return kZlibHeader.size() + bands.count * bands.room + sizeof(std::uint32_t);
}

std::size_t compress_png_rows(const Image& image, Simd simd, std::uint8_t* out) {
  const Bands bands(image);
  const PngRowKernels kernels = png_row_kernels(simd);
  std::uint8_t* const slots = std::ranges::copy(kZlibHeader, out).out;
  std::vector<CompressedBand> compressed(bands.count);
  parallel_ranges(image.height(), bands.rows, [&](std::size_t top, std::size_t bottom) {
    const std::size_t band = top / bands.rows;
    compressed[band] = compress_band(image, top, bottom, kernels, slots + band * bands.room);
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
