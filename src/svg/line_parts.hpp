#pragma once

#include <span>
#include <vector>

#include "strokes/centre_lines.hpp"
#include "svg/occluders.hpp"

namespace pinhole::svg {

/// A stroke, by what lies in front of each part of it.
struct LineParts {
  CentreLines bare;    ///< Nothing.
  CentreLines veiled;  ///< Only translucent faces.
  CentreLines hidden;  ///< An opaque face.
};

LineParts divide_lines(const CentreLines& lines, const Stroke& stroke, std::uint32_t draw,
                       const Occluders& occluders);

/// Removes the parts of hidden lines that fall on a visible one, or on another hidden one. In a
/// square-on view that is most of them.
void drop_doubled_lines(CentreLines& hidden, const CentreLines& visible);

struct StrokedLines {
  const Stroke* stroke;
  CentreLines lines;
};

/// Strokes are painted one after another. This gives the parts of each to paint once more, because
/// they pass in front of a later one of another colour.
std::vector<CentreLines> overpasses(std::span<const StrokedLines> strokes);

}  // namespace pinhole::svg
