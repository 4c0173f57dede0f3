#pragma once

#include "strokes/edges.hpp"
#include "strokes/tracer.hpp"

namespace pinhole {

/// Strokes edges [begin, end) that are solid, butt-capped and of one colour, a vector at a time:
/// each is one rectangle. The few that need cutting go to the tracer.
void trace_plain_edges(const StrokeJob& job, std::span<const Edge> edges, std::size_t begin,
                       std::size_t end, Simd simd, Tracer& tracer, MarkWriter& marks);

}  // namespace pinhole
