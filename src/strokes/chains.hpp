#pragma once

#include "strokes/edges.hpp"

namespace pinhole {

/// What a chain does at a sharp turn where only two edges meet.
enum class Corners { stop, run_on };

struct Chains {
  Polylines paths;
  Buffer<std::uint32_t> edges;  ///< Beside each index of `paths`, the edge that leads to it.
};

/// Links edges end to end, so that dashes can run along them. At each vertex the straightest pairs
/// are linked, if they turn by less than 50°.
Chains chain_edges(const Mesh& mesh, std::span<const Edge> edges, Corners corners);

/// The chains of `face_edges`, which stop at corners. Kept with the mesh.
const Chains& face_edge_chains(const Mesh& mesh, Edges kind);

}  // namespace pinhole
