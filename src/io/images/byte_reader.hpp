#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "base/fail.hpp"

namespace pinhole {

inline std::uint32_t little_endian(std::span<const std::uint8_t> bytes) {
  std::uint32_t value = 0;
  for (std::size_t i = bytes.size(); i-- > 0;) value = value << 8 | bytes[i];
  return value;
}

/// Reads a file from front to back, and calls it truncated if it ends too soon.
class ByteReader {
 public:
  /// `format` is its name in messages.
  ByteReader(std::span<const std::uint8_t> bytes, std::string_view format)
      : rest_(bytes), format_(format) {}

  void expect(std::size_t count) const {
    if (count > rest_.size()) fail("truncated {}: it ends before its last pixel", format_);
  }
  std::span<const std::uint8_t> take(std::size_t count) {
    expect(count);
    const std::span<const std::uint8_t> taken = rest_.first(count);
    rest_ = rest_.subspan(count);
    return taken;
  }
  /// A little-endian number of 1 to 4 bytes.
  std::uint32_t number(std::size_t bytes) { return little_endian(take(bytes)); }

 private:
  std::span<const std::uint8_t> rest_;
  std::string_view format_;
};

}  // namespace pinhole
