#pragma once

#include "svg/draws.hpp"

namespace pinhole::svg {

/// The text of an SVG file that shows what the renderers would.
std::string document(const DrawList& list, const PictureMaker& make_picture);

}  // namespace pinhole::svg
