#pragma once

#include <cstdint>
#include <functional>
#include <span>

#include "pinhole/simd.hpp"
#include "pipeline/clip_matrix.hpp"
#include "pipeline/draw_list.hpp"
#include "pipeline/mark.hpp"

namespace pinhole {

/// Takes a batch of marks and copies what it keeps. Several threads may call it at once.
using MarkSink = std::function<void(std::span<const Mark>)>;

/// Turns the edges and lines of a draw into the marks that reach the image, in any order.
void stroke_marks(const DrawList& list, const Draw& draw, const Stroke& stroke,
                  const ClipRows<float>& clip_from_mesh, Simd simd, const MarkSink& sink);

/// How a hidden line is drawn: in dashes of four widths and gaps of three, or at half the width if
/// it has dashes already. Either way it lies within the visible line.
Stroke stroke_where_hidden(const Stroke& stroke, double pixel_scale);

/// Every `sequence` of those marks is below this, whatever the dashes.
std::uint32_t stroke_sequence_count(const Draw& draw, const Stroke& stroke);

/// Whether any of those marks can have an alpha below 255. Dashes too fine to see count: they are
/// drawn as a fainter, solid line.
bool stroke_is_translucent(const Draw& draw, const Stroke& stroke);

}  // namespace pinhole
