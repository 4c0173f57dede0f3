#include "io/images/jpeg_progressive.hpp"

#include <algorithm>
#include <bit>
#include <cstdlib>

// The scans are those of annex G of ITU-T T.81. Each function that adds one to a block returns
// whether what it read is regular.
namespace pinhole::jpeg_bits {
namespace {

using Carry = ScanCursor::Carry;

/// The blocks that hold some of the picture. A scan of one component leaves out the others.
Size blocks_in_picture(const JpegLayout& layout, std::size_t component) {
  const Size sampling = layout.components[component].sampling;
  return {(layout.size.width * sampling.width + layout.unit.width - 1) / layout.unit.width,
          (layout.size.height * sampling.height + layout.unit.height - 1) / layout.unit.height};
}

inline bool add_dc(BitReader& in, const JpegScan& scan, const CodeTable& table, int& dc,
                   Block& block) {
  int value = 0;
  if (scan.refines) {
    in.refill();
    value = block.values[0] | static_cast<int>(in.take_bits(1)) << scan.low_bit;
  } else if (read_dc(in, table, dc)) {
    value = dc * (1 << scan.low_bit);
  } else {
    return false;
  }
  block.values[0] = static_cast<std::int16_t>(value);
  return std::abs(value) <= kLargestDc;
}

/// After a code without a coefficient: how many blocks end here, this one among them.
inline std::size_t read_ended_blocks(BitReader& in, int run) {
  return (std::size_t{1} << run) + in.take_bits(run);
}

inline bool add_high_bits(BitReader& in, const JpegScan& scan, const CodeTable& table, Carry& carry,
                          Block& block) {
  constexpr int kMostBits = 10;
  if (carry.ended_blocks > 0) {
    --carry.ended_blocks;
    return true;
  }
  int place = scan.first;
  for (; place <= scan.last; ++place) {
    const Code code = table.at(in.peek());
    if (code.length == 0) return false;
    const int word = in.take(code);
    const int run = code.symbol >> 4;
    const int bits = code.symbol & 15;
    in.refill();
    place += run;
    if (bits == 0) {
      if (code.symbol == kSixteenZeros) continue;
      carry.ended_blocks = read_ended_blocks(in, run) - 1;
      return true;
    }
    if (place > scan.last || bits + scan.low_bit > kMostBits) return false;
    const int is_positive = word >> (bits - 1) & 1;
    const int size = (word ^ (is_positive - 1)) & ((1 << bits) - 1);
    block.values[place] = static_cast<std::int16_t>(2 * (size << scan.low_bit) + is_positive);
    block.nonzero |= std::uint64_t{1} << place;
  }
  return place == scan.last + 1;
}

/// Puts the next `count` bits, at most 63, below those of `bits`. A full reader keeps enough
/// for one more code.
inline void append_bits(BitReader& in, int count, std::uint64_t& bits) {
  constexpr int kAtOnce = 32;
  if (count > kAtOnce) [[unlikely]] {
    bits = bits << kAtOnce | in.take_bits(kAtOnce);
    count -= kAtOnce;
    in.refill();
  }
  bits = bits << count | in.take_bits(count);
}

/// A code passes over a run of zeros and makes the next zero a one. It is followed by a bit for
/// each coefficient on the way that was not zero; those are gathered, and handed out at the end.
inline bool add_next_bit(BitReader& in, const JpegScan& scan, const CodeTable& table, Carry& carry,
                         Block& block) {
  const std::uint64_t band =
      ~std::uint64_t{0} << scan.first & ~std::uint64_t{0} >> (63 - scan.last);
  const std::uint64_t known = block.nonzero & band;
  const int step = 2 << scan.low_bit;
  std::uint64_t zeros = band & ~known;
  std::uint64_t corrections = 0;
  int corrected = 0;
  for (int place = scan.first; carry.ended_blocks == 0 && place <= scan.last;) {
    const Code code = table.at(in.peek());
    const int run = code.symbol >> 4;
    const int bits = code.symbol & 15;
    if (code.length == 0 || bits > 1) return false;
    const int is_positive = in.take(code) & 1;
    in.refill();
    if (bits == 0 && code.symbol != kSixteenZeros) {
      carry.ended_blocks = read_ended_blocks(in, run);
      break;
    }
    // Most runs are short, and their lengths cannot be foreseen, so the first zeros take no branch.
    constexpr int kShortRun = 3;
    for (int k = 0; k < kShortRun; ++k) zeros &= zeros - (k < run ? 1 : 0);
    for (int k = kShortRun; k < run; ++k) zeros &= zeros - 1;
    if (zeros == 0) return false;
    const int reached = std::countr_zero(zeros);
    zeros &= zeros - 1;
    append_bits(in, reached - place - run, corrections);
    corrected += reached - place - run;
    block.values[reached] = static_cast<std::int16_t>(step + is_positive);
    block.nonzero |= static_cast<std::uint64_t>(bits) << reached;
    place = reached + 1;
  }
  carry.ended_blocks -= carry.ended_blocks > 0 ? 1 : 0;
  if (known == 0) return true;

  const int count = std::popcount(known);
  in.refill();
  append_bits(in, count - corrected, corrections);
  corrections <<= 64 - count;
  for (std::uint64_t rest = known; rest != 0; rest &= rest - 1, corrections <<= 1) {
    std::int16_t& value = block.values[std::countr_zero(rest)];
    value = static_cast<std::int16_t>(value + static_cast<int>(corrections >> 63) * step);
  }
  return true;
}

}  // namespace

ProgressiveReader::ProgressiveReader(const JpegLayout& layout)
    : layout_(layout), blocks_(layout.units_across() * layout.blocks.size()) {
  for (std::size_t component = 0; component < layout.components.size(); ++component) {
    const std::size_t first = std::ranges::find(layout.blocks, component) - layout.blocks.begin();
    const std::size_t across = layout.components[component].sampling.width;
    auto& places = places_.emplace_back(blocks_in_picture(layout, component).width);
    for (std::size_t x = 0; x < places.size(); ++x) {
      places[x] = x / across * layout.blocks.size() + first + x % across;
    }
  }
  for (const JpegScan& scan : layout.scans) {
    const std::size_t steps = scan.parts.size() == 1
                                  ? blocks_in_picture(layout, scan.parts[0].component).area()
                                  : layout.units_across() * layout.strips();
    scans_.push_back({scan, {}, {layout, scan, steps}});
    for (const JpegScan::Part& part : scan.parts) {
      scans_.back().tables.emplace_back(scan.first == 0 ? part.dc_table : part.ac_table,
                                        scan.first == 0 ? TableUse::dc : TableUse::progressive_ac);
    }
  }
}

bool ProgressiveReader::add_scans() {
  for (OpenScan& open : scans_) {
    const bool has_codes = open.scan.first > 0 || !open.scan.refines;
    if (has_codes && !std::ranges::all_of(open.tables, &CodeTable::is_valid)) return false;
    if (!(open.scan.parts.size() == 1 ? add_component(open) : add_dc_of_units(open))) return false;
  }
  ++strip_;
  return true;
}

bool ProgressiveReader::add_dc_of_units(OpenScan& open) {
  const JpegScan& scan = open.scan;
  const std::vector<std::size_t>& components = layout_.blocks;
  std::array<const CodeTable*, 4> tables{};
  for (std::size_t k = 0; k < scan.parts.size(); ++k) {
    tables[scan.parts[k].component] = &open.tables[k];
  }
  Block* block = blocks_.data();
  return open.cursor.read(layout_.units_across(), [&](BitReader& in, Carry& carry, std::size_t) {
    for (const std::size_t component : components) {
      const CodeTable* const table = tables[component];
      if (table != nullptr && !add_dc(in, scan, *table, carry.dc[component], *block)) return false;
      ++block;
    }
    return true;
  });
}

bool ProgressiveReader::add_component(OpenScan& open) {
  const JpegScan& scan = open.scan;
  const CodeTable& table = open.tables[0];
  const std::size_t component = scan.parts[0].component;
  const Size sampling = layout_.components[component].sampling;
  const int rows = std::min(
      sampling.height, blocks_in_picture(layout_, component).height - strip_ * sampling.height);
  const std::span<const std::uint32_t> places = places_[component];
  const auto read_rows = [&](const auto& add) {
    Block* row = blocks_.data();
    for (int y = 0; y < rows; ++y, row += sampling.width) {
      const auto read_block = [&](BitReader& in, Carry& carry, std::size_t x) {
        return add(in, carry, row[places[x]]);
      };
      if (!open.cursor.read(places.size(), read_block)) return false;
    }
    return true;
  };
  if (scan.first == 0) {
    return read_rows([&](BitReader& in, Carry& carry, Block& block) {
      return add_dc(in, scan, table, carry.dc[0], block);
    });
  }
  if (scan.refines) {
    return read_rows([&](BitReader& in, Carry& carry, Block& block) {
      return add_next_bit(in, scan, table, carry, block);
    });
  }
  return read_rows([&](BitReader& in, Carry& carry, Block& block) {
    return add_high_bits(in, scan, table, carry, block);
  });
}

std::int16_t* ProgressiveReader::take_words(std::span<Block> blocks, std::int16_t* out) {
  const auto word = [](int run, int marked) {
    return static_cast<std::int16_t>(run << kRunShift | marked);
  };
  for (Block& block : blocks) {
    *out++ = block.values[0];
    int place = 1;
    for (std::uint64_t rest = block.nonzero; rest != 0; rest &= rest - 1) {
      const int reached = std::countr_zero(rest);
      for (; reached - place > 15; place += 16) *out++ = word(15, 1);
      const int size = block.values[reached] >> 1;
      const int mark = 2 << (31 ^ __builtin_clz(size));
      // A negative coefficient is written with its bits inverted.
      const int inverted = ((block.values[reached] & 1) - 1) & (mark - 1);
      *out++ = word(reached - place, mark | (size ^ inverted));
      place = reached + 1;
    }
    if (place < kBlockCoefficients) *out++ = word(0, 1);
    block.values[0] = 0;
    block.nonzero = 0;
  }
  return out;
}

}  // namespace pinhole::jpeg_bits
