#include "io/images/jpeg_bits.hpp"

namespace pinhole::jpeg_bits {
namespace {

bool is_known(std::uint8_t symbol, TableUse use) {
  if (use == TableUse::dc) return symbol <= 11;
  const int bits = symbol & 15;
  if (bits > 0) return bits <= 10;
  return use == TableUse::progressive_ac || symbol == kEndOfBlock || symbol == kSixteenZeros;
}

Code with_bits(std::uint64_t code, int length, std::uint8_t symbol) {
  const int bits = symbol & 15;
  return {static_cast<std::uint8_t>(length + bits), symbol,
          static_cast<std::uint16_t>((code ^ 1) << bits ^ (symbol >> 4) << kRunShift)};
}

}  // namespace

CodeTable::CodeTable(std::span<const std::uint8_t> table, TableUse use) {
  if (table.empty()) return;
  std::uint32_t code = 0;
  std::size_t index = 0;
  for (int length = 1; length <= 16; ++length, code *= 2) {
    if (code + table[length - 1] >= 1U << length) return;  // No code is all ones.
    first_index_[length] = index - code;
    for (int i = 0; i < table[length - 1]; ++i, ++code) {
      const std::uint8_t symbol = table[16 + index];
      if (!is_known(symbol, use)) return;
      const Code& whole = codes_[index++] = with_bits(code, length, symbol);
      if (length > kQuickBits) continue;
      const int spare = kQuickBits - length;
      std::fill_n(&quick_[code << spare], 1 << spare, whole);
    }
    end_[length] = code;
  }
  is_valid_ = true;
}

const Code& CodeTable::long_code_at(std::uint64_t bits) const {
  for (int length = kQuickBits + 1; length <= 16; ++length) {
    const std::uint64_t value = bits >> (64 - length);
    if (value < end_[length]) return codes_[first_index_[length] + value];
  }
  return codes_.back();
}

}  // namespace pinhole::jpeg_bits
