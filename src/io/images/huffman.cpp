#include "io/images/huffman.hpp"

#include <algorithm>
#include <array>

namespace pinhole {
namespace {

constexpr int kSymbolBits = 9;
constexpr std::uint32_t kSymbolMask = (1 << kSymbolBits) - 1;

/// A count above its symbol, so that sorting has no ties.
using Leaf = std::uint64_t;

/// Sets each leaf's depth in Huffman's tree, with counts raised to `floor`, and returns the
/// greatest. Parents are made in order of weight, so two queues stand in for a heap.
std::uint32_t set_depths(std::span<const Leaf> sorted, std::uint64_t floor, std::span<Code> codes) {
  std::array<std::uint64_t, 2 * kMaxHuffmanSymbols> weight;
  std::array<std::uint16_t, 2 * kMaxHuffmanSymbols> parent;
  const std::size_t leaves = sorted.size();
  const std::size_t root = 2 * leaves - 2;
  for (std::size_t i = 0; i < leaves; ++i) weight[i] = std::max(sorted[i] >> kSymbolBits, floor);
  for (std::size_t node = leaves, leaf = 0, inner = leaves; node <= root; ++node) {
    weight[node] = 0;
    for (int side = 0; side < 2; ++side) {
      const bool take_leaf = leaf < leaves && (inner == node || weight[leaf] <= weight[inner]);
      const std::size_t child = take_leaf ? leaf++ : inner++;
      weight[node] += weight[child];
      parent[child] = node;
    }
  }
  std::array<std::uint16_t, 2 * kMaxHuffmanSymbols> depth;
  depth[root] = 0;
  for (std::size_t node = root; node-- > 0;) depth[node] = depth[parent[node]] + 1;
  for (std::size_t i = 0; i < leaves; ++i) codes[sorted[i] & kSymbolMask].length = depth[i];
  return *std::max_element(depth.begin(), depth.begin() + leaves);
}

std::uint32_t reversed(std::uint32_t word, std::uint32_t length) {
  word = (word & 0x5555) << 1 | (word >> 1 & 0x5555);
  word = (word & 0x3333) << 2 | (word >> 2 & 0x3333);
  word = (word & 0x0f0f) << 4 | (word >> 4 & 0x0f0f);
  word = (word & 0x00ff) << 8 | word >> 8;
  return word >> (16 - length);
}

void assign_words(std::span<Code> codes) {
  std::array<std::uint32_t, 16> of_length{};
  for (const Code& code : codes) {
    if (code.length > 0) ++of_length[code.length];
  }
  std::array<std::uint32_t, 16> next{};
  for (std::size_t length = 1; length < next.size(); ++length) {
    next[length] = (next[length - 1] + of_length[length - 1]) << 1;
  }
  for (Code& code : codes) {
    if (code.length > 0) code.bits = reversed(next[code.length]++, code.length);
  }
}

}  // namespace

void build_huffman_code(std::span<const std::uint32_t> counts, std::uint32_t max_length,
                        std::span<Code> codes) {
  std::array<Leaf, kMaxHuffmanSymbols> storage;
  std::size_t used = 0;
  std::uint64_t total = 0;
  for (std::size_t symbol = 0; symbol < counts.size(); ++symbol) {
    if (counts[symbol] > 0) storage[used++] = Leaf{counts[symbol]} << kSymbolBits | symbol;
    total += counts[symbol];
  }
  for (std::size_t symbol = 0; used < 2; ++symbol) {
    if (counts[symbol] == 0) storage[used++] = symbol;
  }
  const std::span<Leaf> leaves(storage.data(), used);
  std::ranges::sort(leaves);

  // Pretending that the rarest symbols are commoner makes the tree shallower.
  std::ranges::fill(codes, Code{});
  std::uint64_t floor = (total >> max_length) + 1;
  while (set_depths(leaves, floor, codes) > max_length) floor *= 2;
  assign_words(codes);
}

}  // namespace pinhole
