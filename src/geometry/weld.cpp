#include "geometry/weld.hpp"

#include <atomic>
#include <bit>

#include "core/mesh_cache.hpp"
#include "core/parallel.hpp"

namespace pinhole {
namespace {

constexpr VertexIndex kFree = ~VertexIndex{0};
constexpr std::size_t kVerticesPerTask = 16384;

std::uint32_t hash(const glm::vec3& position) {
  std::uint64_t mixed = 0;
  for (int axis = 0; axis < 3; ++axis) {
    // Adding zero turns −0 into +0.
    mixed = (mixed ^ std::bit_cast<std::uint32_t>(position[axis] + 0.0F)) * 0x9E3779B97F4A7C15;
    mixed ^= mixed >> 32;
  }
  return static_cast<std::uint32_t>(mixed);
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
  Buffer<VertexIndex> table(std::bit_ceil(positions.size() * 3 / 2 + 1), kFree);
  Buffer<VertexIndex> welded(positions.size());
  parallel_ranges(positions.size(), kVerticesPerTask, [&](std::size_t begin, std::size_t end) {
    constexpr std::size_t kPrefetchAhead = 16;
    for (std::size_t v = begin; v < end; ++v) welded[v] = hash(positions[v]) & (table.size() - 1);
    for (std::size_t v = begin; v < end; ++v) {
      if (v + kPrefetchAhead < end) __builtin_prefetch(&table[welded[v + kPrefetchAhead]]);
      welded[v] = enter(table, positions, static_cast<VertexIndex>(v), welded[v]);
    }
  });
  parallel_ranges(positions.size(), kVerticesPerTask, [&](std::size_t begin, std::size_t end) {
    for (std::size_t v = begin; v < end; ++v) welded[v] = table[welded[v]];
  });
  return welded;
}

}  // namespace

const Buffer<VertexIndex>& welded_vertices(const Mesh& mesh) {
  return mesh.cache().get(Derived::welded_vertices, [&] { return weld(mesh.data().positions); });
}

}  // namespace pinhole
