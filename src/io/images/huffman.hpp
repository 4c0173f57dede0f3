#pragma once

#include <cstdint>
#include <span>

namespace pinhole {

/// Bits in the order in which deflate writes them, lowest first.
struct Code {
  std::uint32_t bits = 0;
  std::uint32_t length = 0;
};

inline constexpr std::size_t kMaxHuffmanSymbols = 286;

/// Fills `codes` with a complete, canonical prefix code (RFC 1951, 3.2.2) in which no word is
/// longer than `max_length`. Symbols that never occur get length 0, unless two words need them.
void build_huffman_code(std::span<const std::uint32_t> counts, std::uint32_t max_length,
                        std::span<Code> codes);

}  // namespace pinhole
