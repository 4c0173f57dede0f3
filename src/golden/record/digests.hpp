#pragma once

#include <cstdint>
#include <glm/mat4x4.hpp>
#include <span>
#include <string_view>

#include "pinhole/image.hpp"
#include "pinhole/mesh.hpp"

// 64-bit digests. The sum of several is a digest of them all in no order.
namespace pinhole {

/// Adds `more` to a digest, with SplitMix64's finalizer.
constexpr std::uint64_t mixed(std::uint64_t digest, std::uint64_t more) {
  std::uint64_t bits = (digest + 1) * 0x9e3779b97f4a7c15 + more;
  bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
  return bits ^ bits >> 31;
}

std::uint64_t text_digest(std::string_view text);

template <class Array>
std::uint64_t bytes_digest(const Array& array) {
  const auto bytes = std::as_bytes(std::span(array));
  return text_digest({reinterpret_cast<const char*>(bytes.data()), bytes.size()});
}

inline std::uint64_t pixels_digest(const Image& image) {
  return mixed(bytes_digest(image.pixels()), image.width());
}

/// Of the numbers rounded to floats, with −0 taken as 0.
std::uint64_t numbers_digest(std::span<const double> numbers);
std::uint64_t matrix_digest(const glm::dmat4& matrix);

/// Whether it lists no triangles, lines or points, so that each of its vertices is a point.
inline bool has_only_vertices(const MeshData& mesh) {
  return mesh.triangles.empty() && mesh.lines.empty() && mesh.points.empty();
}

/// The same however the vertices are numbered or shared, whatever the order of the faces, and
/// whichever corner each starts at.
std::uint64_t unordered_digest(const MeshData& mesh);

}  // namespace pinhole
