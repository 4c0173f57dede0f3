#include "strokes/stroke_marks.hpp"

#include <algorithm>
#include <type_traits>

#include "base/parallel.hpp"
#include "strokes/pen.hpp"
#include "strokes/plain_edges.hpp"
#include "strokes/stroke_paths.hpp"

namespace pinhole {
namespace {

constexpr std::size_t kPathsPerTask = 1024;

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

template <class Paths>
void mark_paths(const StrokeJob& job, const Paths& paths, Simd simd, const MarkSink& sink) {
  parallel_ranges(paths.size(), kPathsPerTask, [&](std::size_t begin, std::size_t end) {
    Pen pen(job, sink);
    Tracer tracer(job, pen);
    if constexpr (std::is_same_v<Paths, LoneEdges>) {
      if (job.stroke.cap == Cap::butt && job.colors.empty() && job.features.empty()) {
        trace_plain_edges(job, paths.edges, begin, end, simd, tracer, pen.marks());
        return pen.marks().flush();
      }
    }
    for (std::size_t path = begin; path < end; ++path) paths.trace(path, tracer);
    pen.marks().flush();
  });
}

}  // namespace

StrokeJob stroke_job(const DrawList& list, const Draw& draw, const Stroke& stroke,
                     const ClipRows<float>& clip_from_mesh) {
  const Mesh& mesh = *draw.mesh;
  const DashPattern dashes(stroke);
  Color color = stroke.color;
  color.a *= dashes.opacity();
  std::span<const Rgba8> colors;
  if (has_vertex_colors(mesh, stroke)) colors = mesh.data().colors;
  return {.stroke = stroke,
          .dashes = dashes,
          .color = color,
          .stored_color = to_rgba8(color),
          .slices_per_segment = slices_per_segment(mesh, stroke),
          .positions = mesh.data().positions,
          .colors = colors,
          .clip_from_mesh = clip_from_mesh,
          .clips_depth = list.view.clips_depth,
          .size = list.size,
          .pixel_scale = list.pixel_scale};
}

void stroke_marks(const DrawList& list, const Draw& draw, const Stroke& stroke,
                  const ClipRows<float>& clip_from_mesh, Simd simd, const MarkSink& sink) {
  if (stroke.width <= 0) return;
  for_each_set_of_paths(
      stroke_job(list, draw, stroke, clip_from_mesh), *draw.mesh,
      [&](const StrokeJob& job, const auto& paths) { mark_paths(job, paths, simd, sink); });
}

Stroke stroke_where_hidden(const Stroke& stroke, double pixel_scale) {
  Stroke hidden = stroke;
  if (std::ranges::any_of(stroke.dash, [](double length) { return length > 0; })) {
    hidden.width /= 2;
  } else {
    const double unit = std::max(stroke.width, pixel_scale);
    hidden.dash = {4 * unit, 3 * unit};
    hidden.cap = Cap::butt;
  }
  return hidden;
}

std::uint32_t stroke_sequence_count(const Draw& draw, const Stroke& stroke) {
  return segment_numbers(*draw.mesh, stroke) * slices_per_segment(*draw.mesh, stroke);
}

bool stroke_is_translucent(const Draw& draw, const Stroke& stroke) {
  return stroke.color.a * DashPattern(stroke).opacity() < 1 ||
         (has_vertex_colors(*draw.mesh, stroke) && draw.mesh->has_translucent_colors());
}

}  // namespace pinhole
