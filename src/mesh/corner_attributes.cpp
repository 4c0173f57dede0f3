#include "mesh/corner_attributes.hpp"

#include <algorithm>
#include <glm/geometric.hpp>

#include "base/parallel.hpp"
#include "mesh/mesh_cache.hpp"
#include "mesh/morton_order.hpp"

namespace pinhole {
namespace {

/// `attribute(triangle, vertex)` gives the components of one corner.
template <class Packet, class Attribute>
Buffer<Packet> pack_corners(const Mesh& mesh, const Attribute& attribute) {
  constexpr std::size_t kTrianglesPerTask = 1024 * kPacketSize;
  const Buffer<std::uint32_t>& order = triangle_order(mesh).slots;
  Buffer<Packet> packets(order.size() / kPacketSize);
  parallel_ranges(order.size(), kTrianglesPerTask, [&](std::size_t begin, std::size_t end) {
    for (std::size_t slot = begin; slot < end; ++slot) {
      for (std::size_t corner = 0; corner < 3; ++corner) {
        const auto components = attribute(order[slot], mesh.data().triangles[order[slot]][corner]);
        auto& rows = packets[slot / kPacketSize].corners[corner];
        for (std::size_t c = 0; c < rows.size(); ++c) rows[c][slot % kPacketSize] = components[c];
      }
    }
  });
  return packets;
}

}  // namespace

const Buffer<ColorPacket>& corner_colors(const Mesh& mesh) {
  const MeshData& data = mesh.data();
  return mesh.cache().get(Derived::corner_colors, [&] {
    return pack_corners<ColorPacket>(mesh, [&](std::uint32_t triangle, VertexIndex vertex) {
      if (data.triangle_colors.empty()) return std::array{data.colors[vertex]};
      if (data.colors.empty()) return std::array{data.triangle_colors[triangle]};
      return std::array{
          to_rgba8(to_color(data.colors[vertex]) * to_color(data.triangle_colors[triangle]))};
    });
  });
}

const Buffer<TangentPacket>& corner_tangents(const Mesh& mesh) {
  return mesh.cache().get(Derived::corner_tangents, [&] {
    return pack_corners<TangentPacket>(mesh, [&](std::uint32_t /*triangle*/, VertexIndex vertex) {
      const glm::dvec4 given = mesh.data().tangents[vertex];
      const glm::dvec3 way = glm::dvec3(given) / std::max(glm::length(glm::dvec3(given)), 1e-300);
      return glm::vec<4, std::int16_t>(glm::dvec4(way, given.w < 0 ? -1 : 1) * 32767.0);
    });
  });
}

const Buffer<UvPacket>& corner_uvs(const Mesh& mesh, int set) {
  const Buffer<glm::vec2>& uvs = mesh.data().uvs.at(set);
  return mesh.cache().get(set == 0 ? Derived::corner_uvs : Derived::second_corner_uvs, [&] {
    return pack_corners<UvPacket>(mesh, [&](std::uint32_t /*triangle*/, VertexIndex vertex) {
      return uvs.empty() ? std::array{0.0F, 0.0F} : std::array{uvs[vertex].x, uvs[vertex].y};
    });
  });
}

}  // namespace pinhole
