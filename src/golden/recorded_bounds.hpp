#pragma once

#include <optional>
#include <span>
#include <string>

#include "pinhole/box.hpp"
#include "pinhole/image_io.hpp"

// A golden records its contents' bounds, since automatic framing would hide a change in them.
namespace pinhole {

PngText bounds_record(const Box& bounds);
/// Unset if there is no record that can be read.
std::optional<Box> recorded_bounds(std::span<const PngText> text);
/// Says how they differ, if by more than rounding in a model file could explain.
std::optional<std::string> bounds_change(const Box& recorded, const Box& now);

}  // namespace pinhole
