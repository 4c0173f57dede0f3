#pragma once

#include <span>
#include <string>

#include "svg/occluders.hpp"

namespace pinhole::svg {

/// Faces in the order given, each over those before. `hides_seams` is for output that is smoothed,
/// where the background would show between faces of different colours.
void write_fills_in_order(std::span<const Face> faces, bool hides_seams, std::string& out);

/// The opaque vector faces, or else the translucent ones, from back to front. Each is cut where it
/// would be painted over something that is in front of it.
void write_fills_by_depth(std::span<const Face> faces, const Occluders& occluders, bool opaque,
                          bool hides_seams, std::string& out);

}  // namespace pinhole::svg
