#include "io/images/deflate_block.hpp"

#include <algorithm>
#include <cstring>

namespace pinhole {
namespace {

static_assert(std::endian::native == std::endian::little);

constexpr std::uint32_t kEndSymbol = 256;
constexpr std::uint32_t kFirstLengthSymbol = 257;
constexpr std::size_t kDistanceSymbols = 30;
/// One less than deflate allows, so that four words fit between two flushes.
constexpr std::uint32_t kMaxWordLength = 14;

class BitWriter {
 public:
  explicit BitWriter(std::uint8_t* out) : out_(out) {}

  /// At most 56 bits may be added between flushes.
  void add(Code code) {
    pending_ |= std::uint64_t{code.bits} << count_;
    count_ += code.length;
  }
  void flush() {
    std::memcpy(out_, &pending_, sizeof pending_);
    out_ += count_ / 8;
    pending_ >>= count_ & 56;
    count_ %= 8;
  }
  void put(Code code) {
    add(code);
    flush();
  }
  std::uint8_t* finish_byte() {
    put({0, static_cast<std::uint32_t>(-count_ % 8)});
    return out_;
  }

 private:
  std::uint8_t* out_;
  std::uint64_t pending_ = 0;
  std::uint64_t count_ = 0;
};

Code joined(Code first, Code second) {
  return {first.bits | second.bits << first.length, first.length + second.length};
}

/// Lengths and distances are written like floating-point numbers: a symbol for the exponent and
/// the leading bits, then the remaining bits as they are.
struct Bucket {
  std::uint32_t symbol;
  Code extra;
};

constexpr Bucket bucket(std::uint32_t value, std::uint32_t leading_bits) {
  const std::uint32_t extra = std::bit_width(value >> leading_bits | 1) - 1;
  return {(extra << leading_bits) + (value >> extra), {value & ((1U << extra) - 1), extra}};
}

constexpr Bucket distance_bucket(std::uint32_t distance) {
  return bucket(distance - 1, 1);
}

constexpr std::array<Bucket, kMaxMatchLength + 1> kLengthBuckets = [] {
  std::array<Bucket, kMaxMatchLength + 1> buckets{};
  for (std::uint32_t length = 3; length < kMaxMatchLength; ++length) {
    buckets[length] = bucket(length - 3, 2);
    buckets[length].symbol += kFirstLengthSymbol;
  }
  buckets[kMaxMatchLength].symbol = kMaxHuffmanSymbols - 1;
  return buckets;
}();

/// Calls `take(length, times)` for the matches that make up a copy, none shorter than 3.
template <class Take>
void split_copy(std::uint32_t length, Take take) {
  if (length > kMaxMatchLength) {
    const std::uint32_t whole = (length - 3) / kMaxMatchLength;
    take(kMaxMatchLength, whole);
    length -= whole * kMaxMatchLength;
    if (length > kMaxMatchLength) {
      take(3, 1);
      length -= 3;
    }
  }
  take(length, 1);
}

struct Codes {
  std::array<Code, kMaxHuffmanSymbols> symbols;
  std::array<Code, kDistanceSymbols> distances;
};

Codes choose_codes(std::span<const Sequence> sequences, const LiteralCounts& literals) {
  std::array<std::uint32_t, kMaxHuffmanSymbols> symbols{};
  std::array<std::uint32_t, kDistanceSymbols> distances{};
  std::ranges::copy(literals, symbols.begin());
  symbols[kEndSymbol] = 1;
  for (const Sequence& sequence : sequences) {
    split_copy(sequence.length, [&](std::uint32_t length, std::uint32_t times) {
      symbols[kLengthBuckets[length].symbol] += times;
      distances[distance_bucket(sequence.distance).symbol] += times;
    });
  }
  Codes codes;
  build_huffman_code(symbols, kMaxWordLength, codes.symbols);
  build_huffman_code(distances, kMaxWordLength, codes.distances);
  return codes;
}

/// The codes are sent as the lengths of their words, run-length coded and then Huffman coded.
void write_codes(const Codes& codes, BitWriter& out) {
  std::array<std::uint32_t, kMaxHuffmanSymbols + kDistanceSymbols> lengths;
  const auto rest = std::ranges::transform(codes.symbols, lengths.begin(), &Code::length).out;
  std::ranges::transform(codes.distances, rest, &Code::length);

  std::array<Bucket, lengths.size()> steps;
  std::size_t step_count = 0;
  std::array<std::uint32_t, 19> counts{};
  for (std::uint32_t at = 0, run = 0; at < lengths.size(); at += run) {
    const std::uint32_t length = lengths[at];
    const std::uint32_t longest = length == 0 ? 138 : at > 0 && lengths[at - 1] == length ? 6 : 1;
    for (run = 1; run < longest && at + run < lengths.size() && lengths[at + run] == length;) ++run;
    if (run < 3) run = 1;
    steps[step_count] = run == 1      ? Bucket{length, {}}
                        : length != 0 ? Bucket{16, {run - 3, 2}}
                        : run < 11    ? Bucket{17, {run - 3, 3}}
                                      : Bucket{18, {run - 11, 7}};
    ++counts[steps[step_count++].symbol];
  }
  std::array<Code, counts.size()> step_codes;
  build_huffman_code(counts, 7, step_codes);

  out.put({kMaxHuffmanSymbols - kFirstLengthSymbol, 5});
  out.put({kDistanceSymbols - 1, 5});
  out.put({counts.size() - 4, 4});
  for (const int symbol : {16, 17, 18, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15}) {
    out.put({step_codes[symbol].length, 3});
  }
  for (const Bucket& step : std::span(steps).first(step_count)) {
    out.put(joined(step_codes[step.symbol], step.extra));
  }
}

[[gnu::always_inline]] inline void write_literals(const std::uint8_t* bytes, std::size_t count,
                                                  const Codes& codes, BitWriter& out) {
  for (; count >= 4; count -= 4, bytes += 4) {
    out.add(joined(codes.symbols[bytes[0]], codes.symbols[bytes[1]]));
    out.put(joined(codes.symbols[bytes[2]], codes.symbols[bytes[3]]));
  }
  // Masks in place of a loop, whose end the processor could not predict.
  for (std::size_t i = 0; i < 3; ++i) {
    const Code code = codes.symbols[bytes[i]];
    const std::uint32_t mask = -static_cast<std::uint32_t>(i < count);
    out.add({code.bits & mask, code.length & mask});
  }
  out.flush();
}

/// Takes the writer by value, so that its state can stay in registers.
BitWriter write_symbols(std::span<const std::uint8_t> data, std::span<const Sequence> sequences,
                        const Codes& codes, BitWriter out) {
  const std::uint8_t* next = data.data();
  for (const Sequence sequence : sequences) {
    write_literals(next, sequence.literals, codes, out);
    next += sequence.literals + sequence.length;
    const Bucket far = distance_bucket(sequence.distance);
    const Code distance = joined(codes.distances[far.symbol], far.extra);
    split_copy(sequence.length, [&](std::uint32_t bytes, std::uint32_t times) {
      const Bucket& size = kLengthBuckets[bytes];
      const Code length = joined(codes.symbols[size.symbol], size.extra);
      for (; times > 0; --times) {
        out.add(length);
        out.put(distance);
      }
    });
  }
  write_literals(next, data.data() + data.size() - next, codes, out);
  out.put(codes.symbols[kEndSymbol]);
  return out;
}

std::uint8_t* write_stored(std::span<const std::uint8_t> data, bool is_last, BitWriter out) {
  do {
    const std::uint32_t size = std::min<std::size_t>(data.size(), 0xffff);
    out.put({is_last && size == data.size(), 3});
    out.finish_byte();
    out.put({size | ~size << 16, 32});
    out = BitWriter(std::copy_n(data.data(), size, out.finish_byte()));
    data = data.subspan(size);
  } while (!data.empty());
  return out.finish_byte();
}

}  // namespace

std::size_t write_deflate_block(std::span<const std::uint8_t> data,
                                std::span<const Sequence> sequences, const LiteralCounts& literals,
                                bool is_last, std::uint8_t* out) {
  constexpr Code kHasOwnCodes{2, 2};
  const Codes codes = choose_codes(sequences, literals);
  BitWriter bits(out);
  bits.put(joined({is_last, 1}, kHasOwnCodes));
  write_codes(codes, bits);
  bits = write_symbols(data, sequences, codes, bits);
  // An empty stored block is deflate's only way to reach a byte boundary.
  const std::size_t size = (is_last ? bits.finish_byte() : write_stored({}, false, bits)) - out;
  if (size <= deflate_block_bound(data.size())) return size;
  return write_stored(data, is_last, BitWriter(out)) - out;
}

}  // namespace pinhole
