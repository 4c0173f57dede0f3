#pragma once

#include <algorithm>
#include <bit>
#include <cstring>
#include <utility>

#include "io/images/deflate_block.hpp"
#include "io/images/png_rows.hpp"

// A general compressor looks for a match at every byte. Once filtered,
// a rendered image is mostly runs of one pixel, and what else repeats does so in whole pixels.
// So this one steps by pixels, tries a run first, and then one earlier place found by hash.
namespace pinhole {

constexpr int kHashBits = 12;
/// After each 2^this misses in a row, the search skips one more pixel: noise passes quickly.
constexpr int kPatienceBits = 4;

/// The next few bytes: the shortest match worth looking for.
template <std::size_t kWords>
struct MatchWindow {
  static constexpr std::uint32_t kBytes = kWords * sizeof(std::uint64_t);

  explicit MatchWindow(const std::uint8_t* bytes) {
    for (std::size_t i = 0; i < kWords; ++i) std::memcpy(&words[i], bytes + 8 * i, 8);
  }

  bool operator==(const MatchWindow& other) const {
    std::uint64_t differences = 0;
    for (std::size_t i = 0; i < kWords; ++i) differences |= words[i] ^ other.words[i];
    return differences == 0;
  }
  std::size_t hash() const {
    std::uint64_t mixed = 0;
    for (std::size_t i = 0; i < kWords; ++i) mixed += std::rotl(words[i], 11 * i);
    return mixed * 0x9e3779b97f4a7c15 >> (64 - kHashBits);
  }

  std::array<std::uint64_t, kWords> words;
};

/// Finds the sequences in a band of filtered rows.
class PngMatcher {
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
  template <std::uint32_t kPixel, class Window>
  void add_row(std::uint32_t begin, std::uint32_t end, CommonPrefix common_prefix) {
    const std::uint8_t* const band = band_;
    const auto is_run = [band](std::uint32_t at) {
      return Window(band + at) == Window(band + at - kPixel);
    };
    ++counts_[0][band[begin]];
    count_pixel<kPixel>(band + begin + 1, 1);
    std::uint32_t at = begin + 1 + kPixel;
    for (std::uint32_t misses = 0; at + Window::kBytes <= end;) {
      std::uint32_t distance = kPixel;
      std::uint32_t longest = end - at;
      if (!is_run(at)) {
        const Window here(band + at);
        distance = static_cast<std::uint16_t>(at - std::exchange(last_seen_[here.hash()], at));
        if (here != Window(band + at - distance) || distance - 1 >= kMaxMatchDistance) {
          const std::uint32_t step = std::min(1 + (misses++ >> kPatienceBits), longest / kPixel);
          has_skipped_ |= step > 1;
          count_pixel<kPixel>(band + at, step);
          at += step * kPixel;
          continue;
        }
        // A distant match often leads into a run, which is cheaper to continue as one.
        if (longest >= kMaxMatchLength + Window::kBytes && is_run(at + kMaxMatchLength)) {
          longest = kMaxMatchLength;
        }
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
  std::array<std::uint16_t, 1 << kHashBits> last_seen_;  ///< Places modulo 2^16.
  std::array<LiteralCounts, 4> counts_;  ///< By channel, so that increments do not wait in line.
};

}  // namespace pinhole
