#include "mesh/morton_order.hpp"

#include <algorithm>
#include <bit>
#include <glm/geometric.hpp>
#include <utility>

#include "base/parallel.hpp"
#include "mesh/mesh_cache.hpp"
#include "mesh/packet.hpp"

namespace pinhole {
namespace {

constexpr int kBitsPerAxis = 10;
constexpr std::size_t kMostInCluster = 128;
constexpr std::size_t kItemsPerTask = 32768;

struct Keyed {
  std::uint32_t key;
  std::uint32_t item;
};

/// Each number with its bit k moved to bit 3k.
constexpr std::array<std::uint32_t, 1 << kBitsPerAxis> kSpreadBits = [] {
  std::array<std::uint32_t, 1 << kBitsPerAxis> spread{};
  for (std::uint32_t number = 1; number < spread.size(); ++number) {
    spread[number] = spread[number / 2] << 3 | (number & 1);
  }
  return spread;
}();

class Curve {
 public:
  explicit Curve(const Box& bounds) : low_(bounds.min) {
    const glm::dvec3 extent = bounds.extent();
    steps_per_unit_ = ((1 << kBitsPerAxis) - 1) /
                      std::max({extent.x, extent.y, extent.z, 1e-9 * glm::length(low_), 1e-300});
  }

  std::uint32_t key(const glm::dvec3& position) const {
    const glm::ivec3 step((position - low_) * steps_per_unit_);
    return kSpreadBits[step.x] | kSpreadBits[step.y] << 1 | kSpreadBits[step.z] << 2;
  }

 private:
  glm::dvec3 low_;
  double steps_per_unit_;
};

/// One stable pass of a radix sort. Each task counts its digits, then writes to its own places.
void sort_by_digit(const Buffer<Keyed>& from, int shift, Buffer<Keyed>& to) {
  constexpr std::size_t kDigits = 1 << kBitsPerAxis;
  const auto digit = [shift](const Keyed& keyed) { return keyed.key >> shift & (kDigits - 1); };
  std::vector<std::array<std::uint32_t, kDigits>> places(from.size() / kItemsPerTask + 1);
  parallel_ranges(from.size(), kItemsPerTask, [&](std::size_t begin, std::size_t end) {
    auto& counts = places[begin / kItemsPerTask];
    for (std::size_t i = begin; i < end; ++i) ++counts[digit(from[i])];
  });
  std::uint32_t total = 0;
  for (std::size_t value = 0; value < kDigits; ++value) {
    for (auto& task : places) total += std::exchange(task[value], total);
  }
  parallel_ranges(from.size(), kItemsPerTask, [&](std::size_t begin, std::size_t end) {
    auto& next = places[begin / kItemsPerTask];
    for (std::size_t i = begin; i < end; ++i) to[next[digit(from[i])]++] = from[i];
  });
}

/// The first cluster of some sorted items ends where the curve makes its longest jump.
std::size_t cluster_size(std::span<const Keyed> items) {
  if (items.size() <= kMostInCluster) return items.size();
  const std::uint32_t jump = std::bit_floor(items[0].key ^ items[kMostInCluster].key);
  const auto before = [&](const Keyed& item) { return (item.key & jump) == 0; };
  return std::ranges::partition_point(items.first(kMostInCluster), before) - items.begin();
}

MortonOrder cut_into_clusters(std::span<const Keyed> sorted) {
  MortonOrder order;
  std::vector<std::uint32_t> first_items;
  std::uint32_t slots = 0;
  for (std::uint32_t item = 0; item < sorted.size(); item += order.clusters.back().count) {
    first_items.push_back(item);
    order.clusters.push_back(
        {slots, static_cast<std::uint32_t>(cluster_size(sorted.subspan(item)))});
    slots += packets_for(order.clusters.back().count) * kPacketSize;
  }
  order.slots.resize(slots);
  parallel_ranges(
      first_items.size(), kItemsPerTask / kMostInCluster, [&](std::size_t begin, std::size_t end) {
        for (std::size_t cluster = begin; cluster < end; ++cluster) {
          const auto [first, count] = order.clusters[cluster];
          for (std::uint32_t i = 0; i < packets_for(count) * kPacketSize; ++i) {
            order.slots[first + i] = sorted[first_items[cluster] + std::min(i, count - 1)].item;
          }
        }
      });
  return order;
}

template <class MakeKeyed>
MortonOrder sorted_items(std::size_t count, const MakeKeyed& make_keyed) {
  Buffer<Keyed> keyed(count);
  parallel_ranges(count, kItemsPerTask, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) keyed[i] = make_keyed(static_cast<std::uint32_t>(i));
  });
  Buffer<Keyed> spare(count);
  for (int pass = 0; pass < 3 && count > kMostInCluster; ++pass) {
    sort_by_digit(keyed, pass * kBitsPerAxis, spare);
    keyed.swap(spare);
  }
  return cut_into_clusters(keyed);
}

}  // namespace

const MortonOrder& triangle_order(const Mesh& mesh) {
  return mesh.cache().get(Derived::triangle_order, [&] {
    const MeshData& data = mesh.data();
    const Curve curve(mesh.bounds());
    return sorted_items(data.triangles.size(), [&](std::uint32_t triangle) {
      const auto& [a, b, c] = data.triangles[triangle];
      const glm::dvec3 sum = glm::dvec3(data.positions[a]) + glm::dvec3(data.positions[b]) +
                             glm::dvec3(data.positions[c]);
      return Keyed{curve.key(sum * (1.0 / 3)), triangle};
    });
  });
}

MortonOrder vertex_order(const Mesh& mesh, std::span<const VertexIndex> vertices) {
  const Curve curve(mesh.bounds());
  return sorted_items(vertices.size(), [&](std::uint32_t i) {
    return Keyed{curve.key(mesh.data().positions[vertices[i]]), vertices[i]};
  });
}

}  // namespace pinhole
