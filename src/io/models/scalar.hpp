#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <glm/vec3.hpp>
#include <limits>

namespace pinhole {

/// The kinds of number that binary model files hold.
enum class Scalar : std::uint8_t { i8, u8, i16, u16, i32, u32, f32, f64 };

/// Calls `visitor` with a zero of the C++ type.
template <class Visitor>
constexpr auto visit_scalar(Scalar type, const Visitor& visitor) {
  // clang-format off
  switch (type) {
    case Scalar::i8: return visitor(std::int8_t{});
    case Scalar::u8: return visitor(std::uint8_t{});
    case Scalar::i16: return visitor(std::int16_t{});
    case Scalar::u16: return visitor(std::uint16_t{});
    case Scalar::i32: return visitor(std::int32_t{});
    case Scalar::u32: return visitor(std::uint32_t{});
    case Scalar::f32: return visitor(float{});
    default: return visitor(double{});
  }
  // clang-format on
}

constexpr std::size_t size_of(Scalar type) {
  constexpr std::array<std::uint8_t, 8> kSizes{1, 1, 2, 2, 4, 4, 4, 8};
  return kSizes[static_cast<int>(type)];
}

/// False for NaN too.
inline bool fits_float(double value) {
  return std::abs(value) < 3e38;
}

inline bool fits_floats(const glm::dvec3& point) {
  return fits_float(point.x) && fits_float(point.y) && fits_float(point.z);
}

inline constexpr glm::dvec3 kNoPoint{std::numeric_limits<double>::quiet_NaN()};

/// Reads a number at any alignment.
template <class T, std::endian kOrder = std::endian::little>
T load_scalar(const void* from) {
  std::array<std::uint8_t, sizeof(T)> bytes{};
  std::memcpy(bytes.data(), from, sizeof(T));
  if constexpr (kOrder != std::endian::native) std::ranges::reverse(bytes);
  return std::bit_cast<T>(bytes);
}

}  // namespace pinhole
