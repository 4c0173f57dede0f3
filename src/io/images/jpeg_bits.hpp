#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>
#include <span>

#include "io/images/jpeg_scan.hpp"

// Reading the Huffman codes of a JPEG's scan.
namespace pinhole::jpeg_bits {

/// A Huffman code and the bits that follow it.
struct Code {
  std::uint8_t length = 0;    ///< Of both; 0 for no code.
  std::uint8_t symbol = 0;    ///< 16 times a run of zeros, plus the count of those bits.
  std::uint16_t to_word = 0;  ///< Xor with the code and bits gives a JpegCoefficients word.
};

enum class TableUse { dc, sequential_ac, progressive_ac };

class CodeTable {
 public:
  /// `is_valid` is false for a table that is not regular.
  CodeTable(std::span<const std::uint8_t> table, TableUse use);

  bool is_valid() const { return is_valid_; }

  /// The code that starts at the highest bit.
  const Code& at(std::uint64_t bits) const {
    const Code* code = &quick_[bits >> (64 - kQuickBits)];
    if (code->length == 0) [[unlikely]] {
      code = &long_code_at(bits);
    }
    return *code;
  }

 private:
  static constexpr int kQuickBits = 10;

  [[gnu::pure]] const Code& long_code_at(std::uint64_t bits) const;

  std::array<Code, 1 << kQuickBits> quick_{};
  // By length: the first code that is longer, and what to add to a code to find it in `codes_`.
  std::array<std::uint32_t, 17> end_{};
  std::array<std::size_t, 17> first_index_{};
  std::array<Code, 257> codes_{};  ///< In order, and then none.
  bool is_valid_ = false;
};

/// Reads from the highest bit down, and up to 16 bytes beyond its place.
class BitReader {
 public:
  explicit BitReader(const std::uint8_t* bytes) : next_(bytes) { refill(); }

  std::uint64_t peek() const { return bits_; }
  /// Passes over the code, and returns its word.
  std::int16_t take(Code code) {
    const auto taken = bits_ >> (-code.length & 63);
    skip(code.length);
    return static_cast<std::int16_t>(taken ^ code.to_word);
  }
  /// The count may be 0.
  std::uint64_t take_bits(unsigned count) {
    const std::uint64_t taken = bits_ >> 1 >> (63 - count);
    skip(count);
    return taken;
  }
  /// Afterwards there are 56 bits or more, which is enough for any two codes.
  void refill() {
    std::uint64_t word = 0;
    std::memcpy(&word, next_, sizeof word);
    bits_ |= __builtin_bswap64(word) >> count_;
    next_ += (63 - count_) / 8;
    count_ |= 56;
  }
  /// The first byte of which no bit has been taken.
  const std::uint8_t* untouched() const { return next_ - count_ / 8; }

 private:
  void skip(unsigned count) {
    bits_ <<= count;
    count_ -= count;
  }

  const std::uint8_t* next_;
  std::uint64_t bits_ = 0;
  unsigned count_ = 0;
};

inline constexpr int kLargestDc = 2047;

/// A block's first coefficient is a step from `dc`, that of its component's last block. Returns
/// whether it is regular.
inline bool read_dc(BitReader& in, const CodeTable& table, int& dc) {
  in.refill();
  const Code code = table.at(in.peek());
  if (code.length == 0) return false;
  const int range = 1 << code.symbol;
  const int step = in.take(code) - range;
  dc += 2 * step < range ? step - range + 1 : step;  // The lower half stands for steps down.
  return dc >= -kLargestDc && dc <= kLargestDc;
}

/// A place in a scan. Its restart intervals count steps: units, or a lone component's blocks.
class ScanCursor {
 public:
  /// What one step hands on to the next, within an interval.
  struct Carry {
    std::array<int, 4> dc{};
    std::size_t ended_blocks = 0;  ///< So many more have no new coefficient in this scan.
  };

  ScanCursor(const JpegLayout& layout, const JpegScan& scan, std::size_t steps)
      : bytes_(layout.bits.data()),
        bounds_(scan.bounds),
        in_(bytes_ + bounds_[0]),
        interval_(scan.restart_interval == 0 ? steps : scan.restart_interval),
        steps_left_(steps),
        until_restart_(std::min(interval_, steps)) {}

  /// Takes `count` steps by `read_step(in, carry, step)`. Returns whether each of them returned
  /// true, and each interval ended where its marker says.
  template <class ReadStep>
  bool read(std::size_t count, const ReadStep& read_step) {
    for (std::size_t step = 0; step < count;) {
      const std::size_t taken = std::min(count - step, until_restart_);
      const std::uint8_t* const limit = bytes_ + bounds_[1];
      BitReader in = in_;  // A copy, which can stay in registers.
      for (const std::size_t end = step + taken; step < end; ++step) {
        if (!read_step(in, carry_, step) || in.untouched() > limit) return false;
      }
      in_ = in;
      steps_left_ -= taken;
      until_restart_ -= taken;
      if (until_restart_ == 0 && !restart()) return false;
    }
    return true;
  }

 private:
  bool restart() {
    bounds_ = bounds_.subspan(1);
    if (in_.untouched() != bytes_ + bounds_[0] || carry_.ended_blocks != 0) return false;
    in_ = BitReader(bytes_ + bounds_[0]);
    carry_ = {};
    until_restart_ = std::min(interval_, steps_left_);
    return (steps_left_ == 0) == (bounds_.size() == 1);
  }

  const std::uint8_t* bytes_;
  std::span<const std::size_t> bounds_;  ///< From this interval's start on.
  BitReader in_;
  Carry carry_;
  std::size_t interval_;
  std::size_t steps_left_;
  std::size_t until_restart_;
};

}  // namespace pinhole::jpeg_bits
