#pragma once

#include <span>
#include <string>

#include "svg/occluders.hpp"

namespace pinhole::svg {

/// Faces in the order given, each over those before. `hides_seams` is for output that is smoothed,
/// where the background would show between faces of different colours.
void write_fills_in_order(std::span<const Face> faces, bool hides_seams, std::string& out);

/// The opaque vector faces, from back to front. Each is cut where it would be painted over
/// something that is in front of it.
void write_opaque_fills(std::span<const Face> faces, const Occluders& occluders, bool hides_seams,
                        std::string& out);

/// What opaque faces leave of the translucent vector faces, in layers from back to front.
void write_translucent_fills(std::span<const Face> faces, const Occluders& occluders,
                             std::string& out);

}  // namespace pinhole::svg
