#pragma once

#include <span>

#include "pinhole/mesh.hpp"

namespace pinhole {

/// The entries at `places`; none if `values` is empty, as an attribute that a mesh lacks is.
template <class T>
Buffer<T> select_entries(const Buffer<T>& values, std::span<const VertexIndex> places) {
  if (values.empty()) return {};
  Buffer<T> selected(places.size());
  for (std::size_t k = 0; k < places.size(); ++k) selected[k] = values[places[k]];
  return selected;
}

/// Those vertices with all their attributes, and nothing that joins them.
inline MeshData select_vertices(const MeshData& mesh, std::span<const VertexIndex> vertices) {
  return {.origin = mesh.origin,
          .positions = select_entries(mesh.positions, vertices),
          .normals = select_entries(mesh.normals, vertices),
          .tangents = select_entries(mesh.tangents, vertices),
          .is_faceted = mesh.is_faceted,
          .colors = select_entries(mesh.colors, vertices),
          .uvs = {select_entries(mesh.uvs[0], vertices), select_entries(mesh.uvs[1], vertices)}};
}

}  // namespace pinhole
