#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <span>

#include "io/images/huffman.hpp"

// The bits of a deflate block (RFC 1951), given the matches that somebody has found.
namespace pinhole {

inline constexpr std::uint32_t kMaxMatchLength = 258;
inline constexpr std::uint32_t kMaxMatchDistance = 32768;
/// Readers and writers of whole words may go this far past the end of their data.
inline constexpr std::size_t kDeflatePadding = 64;

/// Some literal bytes, then a copy of earlier ones. A copy may be of any length from 3.
struct Sequence {
  std::uint32_t literals;
  std::uint32_t length;
  std::uint32_t distance;
};

/// How often each byte is a literal. An estimate will do, if no literal has a count of 0.
using LiteralCounts = std::array<std::uint32_t, 256>;

/// The most bytes that `write_deflate_block` returns, and the room that it needs to work in.
constexpr std::size_t deflate_block_bound(std::size_t bytes) {
  return bytes + 5 * (bytes / 0xffff + 1);
}
constexpr std::size_t deflate_block_room(std::size_t bytes) {
  return 2 * bytes + 1024;
}

/// Writes `data`, which is `sequences` and then literals to its end, and returns the size. The
/// output ends on a byte boundary, so that blocks can be made apart and joined.
std::size_t write_deflate_block(std::span<const std::uint8_t> data,
                                std::span<const Sequence> sequences, const LiteralCounts& literals,
                                bool is_last, std::uint8_t* out);

}  // namespace pinhole
