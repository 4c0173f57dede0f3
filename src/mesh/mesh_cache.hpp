#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <memory>
#include <mutex>

namespace pinhole {

/// What the stages derive from a mesh once and keep with it. Each has one owner and one type.
enum class Derived {
  welded_vertices,
  triangle_order,
  triangle_clusters,
  flat_normals,
  smooth_normals,
  corner_colors,
  corner_tangents,
  corner_uvs,
  second_corner_uvs,
  vertex_clusters,
  point_clusters,
  polygon_edges,
  triangle_edges,
  polygon_edge_chains,
  triangle_edge_chains,
  folds,
  vertex_blocks,
  count
};

class MeshCache {
 public:
  /// The value for `key`, made by the first caller while any others wait.
  template <class Make>
  const auto& get(Derived key, const Make& make) {
    using Value = decltype(make());
    Slot& slot = slots_[static_cast<std::size_t>(key)];
    if (!slot.ready.load(std::memory_order_acquire)) {
      const std::lock_guard lock(slot.making);
      if (!slot.value) slot.value = std::make_shared<const Value>(make());
      slot.ready.store(true, std::memory_order_release);
    }
    return *static_cast<const Value*>(slot.value.get());
  }

  /// No two meshes of a process have the same, even if one takes the other's place in memory.
  std::uint64_t serial() const { return serial_; }

 private:
  static inline std::atomic<std::uint64_t> next_serial_ = 0;
  std::uint64_t serial_ = next_serial_++;

  struct Slot {
    std::atomic<bool> ready = false;
    std::mutex making;
    std::shared_ptr<const void> value;
  };
  std::array<Slot, static_cast<std::size_t>(Derived::count)> slots_;
};

}  // namespace pinhole
