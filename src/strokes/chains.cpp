#include "strokes/chains.hpp"

#include <algorithm>
#include <glm/geometric.hpp>

#include "mesh/mesh_cache.hpp"
#include "mesh/weld.hpp"

namespace pinhole {
namespace {

/// 2 · edge, plus 1 for its second end. So `end ^ 1` is the edge's other end.
using EdgeEnd = std::uint32_t;
constexpr EdgeEnd kUnlinked = ~EdgeEnd{0};

constexpr double kSharpestTurnCosine = 0.6428;
/// No chain runs through a hub of more edges than this, which bounds the search for pairs.
constexpr std::size_t kMostEdgesAtVertex = 12;

VertexIndex vertex_at(std::span<const Edge> edges, EdgeEnd end) {
  return edges[end / 2][end % 2];
}

/// Links the ends that meet at one vertex, straightest pair first. Each is the low half of a key.
void link_at_vertex(std::span<const glm::vec3> positions, std::span<const Edge> edges,
                    std::span<const std::uint64_t> keys, Corners corners,
                    std::span<EdgeEnd> links) {
  if (keys.size() < 2 || keys.size() > kMostEdgesAtVertex) return;
  std::array<EdgeEnd, kMostEdgesAtVertex> ends{};
  std::array<glm::dvec3, kMostEdgesAtVertex> away;
  for (std::size_t k = 0; k < keys.size(); ++k) {
    ends[k] = static_cast<EdgeEnd>(keys[k]);
    away[k] = glm::normalize(glm::dvec3(positions[vertex_at(edges, ends[k] ^ 1)]) -
                             glm::dvec3(positions[vertex_at(edges, ends[k])]));
  }
  const bool links_any_turn = keys.size() == 2 && corners == Corners::run_on;
  while (true) {
    double straightest = links_any_turn ? -2 : kSharpestTurnCosine;
    std::array<EdgeEnd, 2> pair{kUnlinked, kUnlinked};
    for (std::size_t a = 0; a < keys.size(); ++a) {
      for (std::size_t b = 0; b < a && links[ends[a]] == kUnlinked; ++b) {
        const double cosine = -glm::dot(away[a], away[b]);
        if (links[ends[b]] != kUnlinked || cosine <= straightest) continue;
        straightest = cosine;
        pair = {ends[a], ends[b]};
      }
    }
    if (pair[0] == kUnlinked) return;
    links[pair[0]] = pair[1];
    links[pair[1]] = pair[0];
  }
}

/// For each end of an edge, the end of the edge that continues it.
Buffer<EdgeEnd> link_ends(const Mesh& mesh, std::span<const Edge> edges, Corners corners) {
  const Buffer<VertexIndex>& welded = welded_vertices(mesh);
  Buffer<std::uint64_t> keys(2 * edges.size());
  for (EdgeEnd end = 0; end < keys.size(); ++end) {
    keys[end] = std::uint64_t{welded[vertex_at(edges, end)]} << 32 | end;
  }
  std::ranges::sort(keys);
  Buffer<EdgeEnd> links(keys.size(), kUnlinked);
  for (auto first = keys.begin(); first != keys.end();) {
    const auto last = std::find_if(first, keys.end(),
                                   [&](std::uint64_t key) { return key >> 32 != *first >> 32; });
    link_at_vertex(mesh.data().positions, edges, {first, last}, corners, links);
    first = last;
  }
  return links;
}

}  // namespace

Chains chain_edges(const Mesh& mesh, std::span<const Edge> edges, Corners corners) {
  const Buffer<EdgeEnd> links = link_ends(mesh, edges, corners);
  std::vector<bool> is_taken(edges.size());
  Chains chains;
  const auto reach = [&](EdgeEnd end) {
    chains.paths.indices.push_back(vertex_at(edges, end));
    chains.edges.push_back(end / 2);
  };
  const auto follow = [&](EdgeEnd end) {
    if (is_taken[end / 2]) return;
    reach(end);
    for (; end != kUnlinked && !is_taken[end / 2]; end = links[end ^ 1]) {
      is_taken[end / 2] = true;
      reach(end ^ 1);
    }
    chains.paths.ends.push_back(static_cast<std::uint32_t>(chains.edges.size()));
  };
  for (EdgeEnd end = 0; end < links.size(); ++end) {
    if (links[end] == kUnlinked) follow(end);
  }
  // Only loops remain.
  for (EdgeEnd end = 0; end < links.size(); end += 2) follow(end);
  return chains;
}

const Chains& face_edge_chains(const Mesh& mesh, Edges kind) {
  return mesh.cache().get(
      kind == Edges::polygons ? Derived::polygon_edge_chains : Derived::triangle_edge_chains,
      [&] { return chain_edges(mesh, face_edges(mesh, kind), Corners::stop); });
}

}  // namespace pinhole
