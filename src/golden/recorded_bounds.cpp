#include "golden/recorded_bounds.hpp"

#include <algorithm>

#include "base/fail.hpp"
#include "base/matrices.hpp"
#include "view/option_values.hpp"

namespace pinhole {
namespace {

constexpr std::string_view kBoundsKeyword = "pinhole:bounds";

}  // namespace

PngText bounds_record(const Box& bounds) {
  return {std::string(kBoundsKeyword),
          fmt::format("{} {} {} {} {} {}", bounds.min.x, bounds.min.y, bounds.min.z, bounds.max.x,
                      bounds.max.y, bounds.max.z)};
}

std::optional<Box> recorded_bounds(std::span<const PngText> text) {
  const auto record = std::ranges::find(text, kBoundsKeyword, &PngText::keyword);
  if (record == text.end()) return std::nullopt;
  const std::vector<std::string_view> parts = option_values::split(record->text, ' ');
  if (parts.size() != 6) return std::nullopt;
  constexpr double kLargest = std::numeric_limits<double>::max();
  Box bounds;
  try {
    for (int axis = 0; axis < 3; ++axis) {
      bounds.min[axis] = option_values::parse_number(parts[axis], -kLargest, kLargest);
      bounds.max[axis] = option_values::parse_number(parts[3 + axis], -kLargest, kLargest);
    }
  } catch (const Error&) {
    return std::nullopt;
  }
  return bounds;
}

std::optional<std::string> bounds_change(const Box& recorded, const Box& now) {
  constexpr double kSlack = 1e-6;

  const glm::dvec3 shift =
      glm::max(glm::abs(now.min - recorded.min), glm::abs(now.max - recorded.max));
  if (largest(shift) <= kSlack * largest(recorded.extent())) return std::nullopt;
  const auto corners = [](const Box& box) {
    return fmt::format("({:.9g}, {:.9g}, {:.9g})..({:.9g}, {:.9g}, {:.9g})", box.min.x, box.min.y,
                       box.min.z, box.max.x, box.max.y, box.max.z);
  };
  return fmt::format("the bounds changed from {} to {}", corners(recorded), corners(now));
}

}  // namespace pinhole
