#include "strokes/stroke_marks.hpp"

#include <algorithm>

#include "base/parallel.hpp"
#include "strokes/chains.hpp"
#include "strokes/dashes.hpp"
#include "strokes/edges.hpp"
#include "strokes/features.hpp"
#include "strokes/plain_edges.hpp"
#include "strokes/tracer.hpp"

namespace pinhole {
namespace {

constexpr std::size_t kPathsPerTask = 4096;

/// Segments are numbered edges first, then by their place in the mesh's lines.
std::size_t edge_numbers(const Mesh& mesh, const Stroke& stroke) {
  return stroke.edges == Edges::none ? 0 : 3 * mesh.data().triangles.size();
}

std::size_t segment_numbers(const Mesh& mesh, const Stroke& stroke) {
  return edge_numbers(mesh, stroke) + mesh.data().lines.indices.size();
}

bool has_vertex_colors(const Mesh& mesh, const Stroke& stroke) {
  return stroke.uses_vertex_colors && !mesh.data().colors.empty();
}

/// A slice for each level of colour, and fewer where there are so many segments that they are
/// short.
std::uint32_t slices_per_segment(const Mesh& mesh, const Stroke& stroke) {
  if (!has_vertex_colors(mesh, stroke)) return 1;
  constexpr std::size_t kSlicesPerStroke = 1 << 22;
  return std::clamp<std::size_t>(kSlicesPerStroke / (segment_numbers(mesh, stroke) + 1), 4, 256);
}

/// Calls `trace(tracer, begin, end)` for ranges of paths, each with a tracer of its own.
template <class Trace>
void trace_in_parallel(const StrokeJob& job, std::size_t paths, const Trace& trace) {
  parallel_ranges(paths, kPathsPerTask, [&job, &trace](std::size_t begin, std::size_t end) {
    Tracer tracer(job);
    trace(tracer, begin, end);
    tracer.marks().flush();
  });
}

void trace_edges(const StrokeJob& job, std::span<const Edge> edges, Simd simd) {
  const bool is_plain = job.stroke.cap == Cap::butt && job.colors.empty() && job.features.empty();
  trace_in_parallel(job, edges.size(), [&](Tracer& tracer, std::size_t begin, std::size_t end) {
    if (is_plain) return trace_plain_edges(job, edges, begin, end, simd, tracer);
    for (std::size_t edge = begin; edge < end; ++edge) tracer.trace(edges[edge], edge);
  });
}

void trace_chains(const StrokeJob& job, const Chains& chains) {
  const Polylines& paths = chains.paths;
  trace_in_parallel(job, paths.size(), [&](Tracer& tracer, std::size_t begin, std::size_t end) {
    for (std::size_t chain = begin; chain < end; ++chain) {
      const std::span numbers = std::span(chains.edges).first(paths.ends[chain]);
      tracer.trace_chain(paths[chain], numbers.last(paths[chain].size() - 1));
    }
  });
}

void trace_features(StrokeJob job, const Mesh& mesh, Simd simd) {
  const Buffer<Feature> features = find_features(mesh, job.stroke, job.clip_from_mesh, job.size);
  Buffer<Edge> edges(features.size());
  std::ranges::transform(features, edges.begin(), &Feature::edge);
  job.features = features;
  if (job.dashes.is_solid()) return trace_edges(job, edges, simd);
  trace_chains(job, chain_edges(mesh, edges, Corners::run_on));
}

void trace_faces(const StrokeJob& job, const Mesh& mesh, Simd simd) {
  const Edges kind = job.stroke.edges;
  if (kind == Edges::features) return trace_features(job, mesh, simd);
  if (job.dashes.is_solid()) return trace_edges(job, face_edges(mesh, kind), simd);
  trace_chains(job, face_edge_chains(mesh, kind));
}

void trace_lines(const StrokeJob& job, const Polylines& lines, std::size_t first_number) {
  trace_in_parallel(job, lines.size(), [&](Tracer& tracer, std::size_t begin, std::size_t end) {
    for (std::size_t line = begin; line < end; ++line) {
      tracer.trace(lines[line], first_number + lines.ends[line] - lines[line].size());
    }
  });
}

}  // namespace

void stroke_marks(const DrawList& list, const Draw& draw, const Stroke& stroke,
                  const ClipRows<float>& clip_from_mesh, Simd simd, const MarkSink& sink) {
  if (stroke.width <= 0) return;

  const Mesh& mesh = *draw.mesh;
  const DashPattern dashes(stroke);
  Color color = stroke.color;
  color.a *= dashes.opacity();
  std::span<const Rgba8> colors;
  if (has_vertex_colors(mesh, stroke)) colors = mesh.data().colors;
  const StrokeJob job{.stroke = stroke,
                      .dashes = dashes,
                      .color = color,
                      .stored_color = to_rgba8(color),
                      .slices_per_segment = slices_per_segment(mesh, stroke),
                      .positions = mesh.data().positions,
                      .colors = colors,
                      .clip_from_mesh = clip_from_mesh,
                      .clips_depth = list.view.clips_depth,
                      .size = list.size,
                      .sink = sink};
  const std::size_t edges = edge_numbers(mesh, stroke);
  if (edges > 0) trace_faces(job, mesh, simd);
  trace_lines(job, mesh.data().lines, edges);
}

std::uint32_t stroke_sequence_count(const Draw& draw, const Stroke& stroke) {
  return segment_numbers(*draw.mesh, stroke) * slices_per_segment(*draw.mesh, stroke);
}

bool stroke_is_translucent(const Draw& draw, const Stroke& stroke) {
  return stroke.color.a * DashPattern(stroke).opacity() < 1 ||
         (has_vertex_colors(*draw.mesh, stroke) && draw.mesh->has_translucent_colors());
}

}  // namespace pinhole
