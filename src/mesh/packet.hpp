#pragma once

#include <array>
#include <cstddef>

namespace pinhole {

/// Primitives are stored sixteen to a packet, component by component, so that each lane of a
/// vector works on its own primitive and nothing has to be gathered.
inline constexpr std::size_t kPacketSize = 16;

template <class T>
using PacketRow = std::array<T, kPacketSize>;

/// One attribute of sixteen triangles: `corners[corner][component][lane]`.
template <class T, std::size_t Components>
struct CornerPacket {
  std::array<std::array<PacketRow<T>, Components>, 3> corners;
};

constexpr std::size_t packets_for(std::size_t primitives) {
  return (primitives + kPacketSize - 1) / kPacketSize;
}

}  // namespace pinhole
