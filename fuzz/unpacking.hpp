#pragma once

#include "fuzzing.hpp"

namespace pinhole::fuzz {

/// A reader that has 4 MiB left to unpack to, so that no input is slow for its size alone.
template <Model (*kRead)(std::span<const std::uint8_t>, References&)>
Model read_little(std::span<const std::uint8_t> bytes, References& references) {
  references.count_unpacked(std::uint64_t{508} << 20);
  return kRead(bytes, references);
}

}  // namespace pinhole::fuzz
