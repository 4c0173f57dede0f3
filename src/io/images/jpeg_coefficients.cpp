#include <algorithm>
#include <array>
#include <cstring>

#include "io/images/jpeg_scan.hpp"

namespace pinhole {
namespace {

using Data = std::span<const std::uint8_t>;

/// A Huffman code and the bits that follow it.
struct Code {
  std::uint8_t length = 0;    ///< Of both; 0 for no code.
  std::uint8_t symbol = 0;    ///< 16 times a run of zeros, plus the count of those bits.
  std::uint16_t to_word = 0;  ///< Turns the code and the bits, by xor, into their word.
};

class CodeTable {
 public:
  /// `is_valid` is false for a table that is not regular.
  CodeTable(Data table, bool is_dc) {
    if (table.empty()) return;
    symbols_ = table.subspan(16);
    std::uint32_t code = 0;
    std::size_t index = 0;
    for (int length = 1; length <= 16; ++length, code *= 2) {
      if (code + table[length - 1] >= 1U << length) return;  // No code is all ones.
      first_index_[length] = index - code;
      for (int i = 0; i < table[length - 1]; ++i, ++code) {
        const std::uint8_t symbol = symbols_[index++];
        const int bits = symbol & 15;
        const bool is_known = is_dc ? symbol <= 11 : bits <= 10 && (bits > 0 || symbol % 0xf0 == 0);
        if (!is_known) return;
        if (length > kQuickBits) continue;
        const int spare = kQuickBits - length;
        std::fill_n(&quick_[code << spare], 1 << spare, with_bits(code, length, symbol));
      }
      end_[length] = code;
    }
    is_valid_ = true;
  }

  bool is_valid() const { return is_valid_; }

  /// The code that starts at the highest bit.
  Code at(std::uint64_t bits) const {
    const Code code = quick_[bits >> (64 - kQuickBits)];
    if (code.length != 0) [[likely]] {
      return code;
    }
    for (int length = kQuickBits + 1; length <= 16; ++length) {
      const std::uint64_t value = bits >> (64 - length);
      if (value < end_[length]) {
        return with_bits(value, length, symbols_[first_index_[length] + value]);
      }
    }
    return {};
  }

 private:
  static constexpr int kQuickBits = 10;

  static Code with_bits(std::uint64_t code, int length, std::uint8_t symbol) {
    const int bits = symbol & 15;
    return {static_cast<std::uint8_t>(length + bits), symbol,
            static_cast<std::uint16_t>((code ^ 1) << bits ^ (symbol >> 4) << kRunShift)};
  }

  std::array<Code, 1 << kQuickBits> quick_{};
  // By length: the first code that is longer, and what to add to a code to find its symbol.
  std::array<std::uint32_t, 17> end_{};
  std::array<std::size_t, 17> first_index_{};
  Data symbols_;
  bool is_valid_ = false;
};

/// Reads from the highest bit down, and up to 16 bytes beyond its place.
class BitReader {
 public:
  explicit BitReader(const std::uint8_t* bytes) : next_(bytes) { refill(); }

  std::uint64_t peek() const { return bits_; }
  /// Passes over the code, and returns its word.
  std::int16_t take(Code code) {
    const auto taken = bits_ >> (64 - code.length);
    bits_ <<= code.length;
    count_ -= code.length;
    return static_cast<std::int16_t>(taken ^ code.to_word);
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
  const std::uint8_t* next_;
  std::uint64_t bits_ = 0;
  unsigned count_ = 0;
};

/// A scan's bits without the markers and the zero that follows each byte of 255.
struct Stream {
  Bytes bytes;
  std::vector<std::size_t> ends;  ///< Of each restart interval. Empty if the markers are wrong.
};

Stream unstuffed(Data scan) {
  constexpr std::size_t kPadding = 4096;  // More than the longest unit.
  Stream stream{Bytes(scan.size() + kPadding)};
  std::uint8_t* out = stream.bytes.data();
  for (std::size_t at = 0; (at = as_text(scan).find('\xff')) < scan.size() - 1 && !scan.empty();) {
    out = std::copy_n(scan.data(), at, out);
    const std::uint8_t marker = scan[at + 1];
    scan = scan.subspan(at + 2);
    if (marker == 0) {
      *out++ = 0xff;
      continue;
    }
    const bool is_restart = marker == jpeg_marker::kFirstRestart + stream.ends.size() % 8;
    stream.ends.push_back(out - stream.bytes.data());
    if (marker == jpeg_marker::kEnd) {
      std::fill_n(out, kPadding, 0);
      return stream;
    }
    if (!is_restart) break;
  }
  return {};
}

struct BlockTables {
  std::size_t component;
  CodeTable dc, ac;
};

/// Returns the end of the block's words, or null if it is not regular. `dc` is the first
/// coefficient of the component's last block, from which this one's is a step.
std::int16_t* read_block(BitReader& in, const BlockTables& tables, int& dc, std::int16_t* out) {
  in.refill();
  const Code first = tables.dc.at(in.peek());
  if (first.length == 0) return nullptr;
  const int range = 1 << first.symbol;
  const int step = in.take(first) - range;
  dc += 2 * step < range ? step - range + 1 : step;  // The lower half stands for steps down.
  if (dc < -2047 || dc > 2047) return nullptr;
  *out++ = static_cast<std::int16_t>(dc);
  int place = 1;
  while (place < kBlockCoefficients) {
    // The look-up comes first, so that it need not wait for the refill.
    const Code code = tables.ac.at(in.peek());
    if (code.length == 0) return nullptr;
    in.refill();
    *out++ = in.take(code);
    if (code.symbol == kEndOfBlock) return out;
    place += (code.symbol >> 4) + 1;
  }
  return place == kBlockCoefficients ? out : nullptr;
}

}  // namespace

std::optional<JpegCoefficients> JpegCoefficients::of(const JpegLayout& layout) {
  std::vector<BlockTables> blocks;
  for (const JpegLayout::Block& block : layout.blocks) {
    blocks.push_back({block.component, {block.dc_table, true}, {block.ac_table, false}});
    if (!blocks.back().dc.is_valid() || !blocks.back().ac.is_valid()) return std::nullopt;
  }
  const std::size_t across = layout.units_across();
  const std::size_t units = across * layout.strips();
  const std::size_t interval = layout.restart_interval == 0 ? units : layout.restart_interval;
  const Stream stream = unstuffed(layout.scan);
  if (stream.ends.size() != (units + interval - 1) / interval) return std::nullopt;

  JpegCoefficients result{.starts = {0}};
  const std::size_t strip_room = across * blocks.size() * kBlockCoefficients;
  result.words.reserve(3 * layout.scan.size() + strip_room);  // Few files need more.
  BitReader in(stream.bytes.data());
  std::array<int, 4> dc{};
  auto end = stream.ends.begin();
  std::size_t units_left = units;
  std::size_t until_restart = interval;
  while (units_left > 0) {
    result.words.resize(result.starts.back() + strip_room);
    std::int16_t* out = &result.words[result.starts.back()];
    for (std::size_t unit = 0; unit < across; ++unit) {
      for (const BlockTables& block : blocks) {
        out = read_block(in, block, dc[block.component], out);
        if (out == nullptr) return std::nullopt;
      }
      result.starts.push_back(out - result.words.data());
      const std::uint8_t* const limit = &stream.bytes[*end];
      if (in.untouched() > limit) return std::nullopt;
      if (--units_left > 0 && --until_restart > 0) continue;
      if (in.untouched() != limit) return std::nullopt;
      in = BitReader(limit);
      dc = {};
      until_restart = interval;
      ++end;
    }
  }
  return result;
}

}  // namespace pinhole
