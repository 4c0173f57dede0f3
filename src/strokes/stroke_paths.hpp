#pragma once

#include "strokes/chains.hpp"
#include "strokes/tracer.hpp"

// Which paths a stroke consists of.
namespace pinhole {

StrokeJob stroke_job(const DrawList& list, const Draw& draw, const Stroke& stroke,
                     const ClipRows<float>& clip_from_mesh);

/// Segments are numbered edges first, then by their place in the mesh's lines.
inline std::size_t edge_numbers(const Mesh& mesh, const Stroke& stroke) {
  return stroke.edges == Edges::none ? 0 : 3 * mesh.data().triangles.size();
}

/// Edges that are each a path of their own.
struct LoneEdges {
  std::span<const Edge> edges;

  std::size_t size() const { return edges.size(); }
  void trace(std::size_t edge, Tracer& tracer) const { tracer.trace_edge(edges[edge], edge); }
};

/// Edges along which dashes run on.
struct ChainedEdges {
  const Chains& chains;

  std::size_t size() const { return chains.paths.size(); }
  void trace(std::size_t chain, Tracer& tracer) const {
    const std::span numbers = std::span(chains.edges).first(chains.paths.ends[chain]);
    tracer.trace_chain(chains.paths[chain], numbers.last(chains.paths[chain].size() - 1));
  }
};

struct MeshLines {
  const Polylines& lines;
  std::size_t first_number;

  std::size_t size() const { return lines.size(); }
  void trace(std::size_t line, Tracer& tracer) const {
    tracer.trace(lines[line], first_number + lines.ends[line] - lines[line].size());
  }
};

/// Calls `visit(job, paths)` for the edges of a stroke and then for its lines, where `paths` is one
/// of the three above.
template <class Visit>
void for_each_set_of_paths(const StrokeJob& job, const Mesh& mesh, const Visit& visit) {
  const std::size_t edge_count = edge_numbers(mesh, job.stroke);
  const Edges kind = job.stroke.edges;
  if (edge_count > 0 && kind == Edges::features) {
    const Buffer<Feature> features = find_features(mesh, job.stroke, job.clip_from_mesh, job.size);
    Buffer<Edge> edges(features.size());
    for (std::size_t k = 0; k < edges.size(); ++k) edges[k] = features[k].edge;
    StrokeJob lifted = job;
    lifted.features = features;
    if (job.dashes.is_solid()) {
      visit(lifted, LoneEdges{edges});
    } else {
      visit(lifted, ChainedEdges{chain_edges(mesh, edges, Corners::run_on)});
    }
  } else if (edge_count > 0 && job.dashes.is_solid()) {
    visit(job, LoneEdges{face_edges(mesh, kind)});
  } else if (edge_count > 0) {
    visit(job, ChainedEdges{face_edge_chains(mesh, kind)});
  }
  visit(job, MeshLines{mesh.data().lines, edge_count});
}

}  // namespace pinhole
