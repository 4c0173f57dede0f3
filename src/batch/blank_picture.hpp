#pragma once

#include <string>

#include "render/frame_renderer.hpp"

namespace pinhole {

/// Whether a rendered frame shows nothing but its background.
bool is_blank(const DrawList& list, const Image& image);

/// For a frame that is blank, the likeliest reasons, as a clause.
std::string why_blank(const DrawList& list, FrameReport report);

}  // namespace pinhole
