#pragma once

#include <functional>
#include <string>

#include "pinhole/buffer.hpp"
#include "pipeline/draw_list.hpp"

namespace pinhole::svg {

/// Renders a list, and gives the bytes of a PNG.
using PictureMaker = std::function<Buffer<std::uint8_t>(const DrawList&)>;

/// A list's background and draws, without its panels, screen layer and labels.
void write_draws(const DrawList& list, const PictureMaker& make_picture, std::string& out);

}  // namespace pinhole::svg
