#include "golden/record/digests.hpp"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <atomic>
#include <bit>

#include "base/parallel.hpp"

namespace pinhole {
namespace {

constexpr std::size_t kItemsPerTask = 16384;

std::uint64_t bits_of(float number) {
  return std::bit_cast<std::uint32_t>(number + 0.0F);
}

std::uint64_t with_pair(std::uint64_t digest, float first, float second) {
  return mixed(digest, bits_of(first) << 32 | bits_of(second));
}

std::uint64_t with_vector(std::uint64_t digest, const glm::vec4& vector) {
  return with_pair(with_pair(digest, vector.x, vector.y), vector.z, vector.w);
}

std::uint64_t vertex_digest(const MeshData& mesh, std::size_t vertex) {
  // A model far from zero has its first vertex as its origin.
  const glm::vec3 position(mesh.origin + glm::dvec3(mesh.positions[vertex]));
  std::uint64_t digest = with_vector(0, {position, 0});
  if (!mesh.normals.empty()) digest = with_vector(digest, {mesh.normals[vertex], 0});
  if (!mesh.tangents.empty()) digest = with_vector(digest, mesh.tangents[vertex]);
  if (!mesh.colors.empty()) {
    digest = mixed(digest, std::bit_cast<std::uint32_t>(mesh.colors[vertex]));
  }
  for (const Buffer<glm::vec2>& uvs : mesh.uvs) {
    if (!uvs.empty()) digest = with_pair(digest, uvs[vertex].x, uvs[vertex].y);
  }
  return digest;
}

template <class Digest>
std::uint64_t sum_of(std::size_t count, const Digest& digest) {
  std::atomic<std::uint64_t> total = 0;
  parallel_ranges(count, kItemsPerTask, [&](std::size_t begin, std::size_t end) {
    std::uint64_t sum = 0;
    for (std::size_t index = begin; index < end; ++index) sum += digest(index);
    total += sum;
  });
  return total;
}

}  // namespace

std::uint64_t text_digest(std::string_view text) {
  return XXH3_64bits(text.data(), text.size());
}

std::uint64_t numbers_digest(std::span<const double> numbers) {
  std::uint64_t digest = 0;
  for (const double number : numbers) digest = mixed(digest, bits_of(static_cast<float>(number)));
  return digest;
}

std::uint64_t matrix_digest(const glm::dmat4& matrix) {
  std::uint64_t digest = 0;
  for (int column = 0; column < 4; ++column) digest = with_vector(digest, matrix[column]);
  return digest;
}

std::uint64_t unordered_digest(const MeshData& mesh) {
  Buffer<std::uint64_t> vertices(mesh.positions.size());
  std::uint64_t digest = sum_of(vertices.size(), [&](std::size_t vertex) {
    return vertices[vertex] = vertex_digest(mesh, vertex);
  });
  if (has_only_vertices(mesh)) return digest;

  // A face is its sides, however it was cut into triangles.
  digest = sum_of(mesh.triangles.size(), [&](std::size_t index) {
    const Triangle& corners = mesh.triangles[index];
    const std::uint32_t color = mesh.triangle_colors.empty()
                                    ? 0
                                    : std::bit_cast<std::uint32_t>(mesh.triangle_colors[index]);
    std::uint64_t sides = 0;
    for (int k = 0; k < 3; ++k) {
      if (!mesh.diagonals.empty() && (mesh.diagonals[index] >> k & 1) != 0) continue;
      sides += mixed(vertices[corners[k]] + color, vertices[corners[(k + 1) % 3]]);
    }
    return sides;
  });
  digest += sum_of(mesh.lines.size(), [&](std::size_t index) {
    std::uint64_t line = 0;
    for (const VertexIndex vertex : mesh.lines[index]) line = mixed(line, vertices[vertex]);
    return line;
  });
  return digest +
         sum_of(mesh.points.size(), [&](std::size_t k) { return vertices[mesh.points[k]]; });
}

}  // namespace pinhole
