#include "mesh/weld.hpp"

#include <algorithm>
#include <atomic>
#include <bit>
#include <vector>

#include "base/parallel.hpp"
#include "mesh/mesh_cache.hpp"

namespace pinhole {
namespace {

constexpr VertexIndex kFree = ~VertexIndex{0};
/// Marks the entries of vertices that went through the shared table, rather than naming a twin.
constexpr VertexIndex kIsFresh = 1U << 31;
constexpr std::size_t kVerticesPerTask = 32768;

std::uint32_t hash(const glm::vec3& position) {
  // Adding zero turns −0 into +0.
  const auto bits = [&](int axis) -> std::uint64_t {
    return std::bit_cast<std::uint32_t>(position[axis] + 0.0F);
  };
  const std::uint64_t mixed =
      bits(0) * 0x9E3779B97F4A7C15 + bits(1) * 0xC2B2AE3D27D4EB4F + bits(2) * 0x165667B19E3779F9;
  return static_cast<std::uint32_t>(mixed >> 32);
}

/// Repeats of a position mostly lie close together in a file, as in every STL. A small table finds
/// those without leaving the cache: each gets an earlier twin. The others are returned.
std::vector<VertexIndex> weld_nearby(std::span<const glm::vec3> positions, VertexIndex begin,
                                     VertexIndex end, std::span<VertexIndex> welded) {
  std::vector<VertexIndex> recent(std::min(std::bit_ceil(end - begin), 16384U), begin);
  std::vector<VertexIndex> fresh(end - begin + 1, begin);
  using Bits = std::array<std::uint32_t, 3>;
  std::size_t count = 1;
  for (VertexIndex vertex = begin; vertex < end; ++vertex) {
    VertexIndex& twin = recent[hash(positions[vertex]) & (recent.size() - 1)];
    const bool is_fresh =
        std::bit_cast<Bits>(positions[twin]) != std::bit_cast<Bits>(positions[vertex]);
    welded[vertex] = twin = is_fresh ? vertex : twin;
    fresh[count] = vertex;
    count += is_fresh ? 1 : 0;
  }
  return {fresh.begin(), fresh.begin() + static_cast<std::ptrdiff_t>(count)};
}

/// Finds or claims the slot of a vertex's position, and leaves the lower vertex in it. That makes
/// the outcome independent of which thread came first.
std::uint32_t enter(std::span<VertexIndex> table, std::span<const glm::vec3> positions,
                    VertexIndex vertex, std::uint32_t slot) {
  for (;; slot = (slot + 1) & (table.size() - 1)) {
    const std::atomic_ref entry(table[slot]);
    VertexIndex held = entry.load(std::memory_order_relaxed);
    while (held == kFree || positions[held] == positions[vertex]) {
      if (held < vertex || entry.compare_exchange_weak(held, vertex, std::memory_order_relaxed)) {
        return slot;
      }
    }
  }
}

Buffer<VertexIndex> weld(std::span<const glm::vec3> positions) {
  Buffer<VertexIndex> welded(positions.size());
  std::vector<std::vector<VertexIndex>> fresh(positions.size() / kVerticesPerTask + 1);
  std::atomic<std::size_t> fresh_count = 0;
  parallel_ranges(positions.size(), kVerticesPerTask, [&](VertexIndex begin, VertexIndex end) {
    fresh[begin / kVerticesPerTask] = weld_nearby(positions, begin, end, welded);
    fresh_count += fresh[begin / kVerticesPerTask].size();
  });

  Buffer<VertexIndex> table(std::bit_ceil(fresh_count * 3 / 2 + 1), kFree);
  parallel_ranges(fresh.size(), 1, [&](std::size_t task, std::size_t /*end*/) {
    constexpr std::size_t kPrefetchAhead = 16;
    const std::vector<VertexIndex>& vertices = fresh[task];
    for (const VertexIndex v : vertices) welded[v] = hash(positions[v]) & (table.size() - 1);
    for (std::size_t i = 0; i < vertices.size(); ++i) {
      __builtin_prefetch(
          &table[welded[vertices[std::min(i + kPrefetchAhead, vertices.size() - 1)]]]);
      welded[vertices[i]] = enter(table, positions, vertices[i], welded[vertices[i]]);
    }
  });

  parallel_ranges(positions.size(), kVerticesPerTask, [&](VertexIndex begin, VertexIndex end) {
    for (const VertexIndex v : fresh[begin / kVerticesPerTask]) {
      welded[v] = kIsFresh | table[welded[v]];
    }
    for (VertexIndex v = begin; v < end; ++v) {
      welded[v] = welded[(welded[v] & kIsFresh) != 0 ? v : welded[v]] & ~kIsFresh;
    }
  });
  return welded;
}

}  // namespace

const Buffer<VertexIndex>& welded_vertices(const Mesh& mesh) {
  return mesh.cache().get(Derived::welded_vertices, [&] { return weld(mesh.data().positions); });
}

}  // namespace pinhole
