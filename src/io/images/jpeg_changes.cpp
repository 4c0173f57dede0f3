#include "io/images/jpeg_changes.hpp"

#include <algorithm>

#include "base/parallel.hpp"
#include "io/images/jpeg_rewrite.hpp"
#include "pinhole/error.hpp"

namespace pinhole {
namespace {

/// The units that differ and their neighbours, into which colours are blended a pixel deep. Where
/// the selection is cut the blend is wrong, but alike in both images and far from any change. It is
/// never empty, so that libjpeg gets to judge the headers.
JpegSelection units_to_decode(const JpegLayout& layout, const JpegCoefficients& golden,
                              const JpegCoefficients& actual) {
  const auto are_equal = [&](std::size_t first, std::size_t count) {
    return std::ranges::equal(golden.units(first, count), actual.units(first, count));
  };
  const std::size_t across = layout.units_across();
  JpegSelection selection{.left = across};
  std::vector<std::size_t>& strips = selection.strips;
  for (std::size_t strip = 0; strip < layout.strips(); ++strip) {
    if (are_equal(strip * across, across)) continue;
    for (std::size_t unit = 0; unit < across; ++unit) {
      if (are_equal(strip * across + unit, 1)) continue;
      selection.left = std::min(selection.left, std::max<std::size_t>(unit, 1) - 1);
      selection.right = std::max(selection.right, std::min(unit + 2, across));
    }
    const std::size_t first_new = strips.empty() ? 0 : strips.back() + 1;
    const std::size_t end = std::min(strip + 2, layout.strips());
    for (std::size_t near = std::max(first_new + 1, strip) - 1; near < end; ++near) {
      strips.push_back(near);
    }
  }
  return strips.empty() ? JpegSelection{{0}, 0, 1} : selection;
}

}  // namespace

std::optional<JpegChanges> jpeg_changes(std::array<std::span<const std::uint8_t>, 2> files) {
  std::optional<JpegLayout> golden;
  std::optional<JpegLayout> actual;
  parallel_tasks(
      2, [&](std::size_t side) { (side == 0 ? golden : actual) = JpegLayout::of(files[side]); });
  if (!golden || !actual || !golden->decodes_like(*actual)) return std::nullopt;
  const std::array layouts{&*golden, &*actual};
  std::array<JpegCoefficients, 2> coefficients;
  parallel_tasks(2, [&](std::size_t side) {
    coefficients[side] = JpegCoefficients::of(*layouts[side]).value_or(JpegCoefficients());
  });
  if (coefficients[0].starts.empty() || coefficients[1].starts.empty()) return std::nullopt;
  const JpegSelection selection = units_to_decode(*golden, coefficients[0], coefficients[1]);
  const std::size_t units = selection.strips.size() * (selection.right - selection.left);
  if (2 * units > golden->strips() * golden->units_across()) return std::nullopt;

  const int left = static_cast<int>(selection.left) * golden->unit.width;
  const int right =
      std::min(static_cast<int>(selection.right) * golden->unit.width, golden->size.width);
  JpegChanges changes{.excerpt = {.whole = golden->size, .left = left}};
  std::vector<int>& rows = changes.excerpt.rows;
  for (const std::size_t strip : selection.strips) {
    const int top = static_cast<int>(strip) * golden->unit.height;
    for (int y = top; y < std::min(top + golden->unit.height, golden->size.height); ++y) {
      rows.push_back(y);
    }
  }
  const Size size{right - left, static_cast<int>(rows.size())};
  try {
    parallel_tasks(2, [&](std::size_t side) {
      changes.images[side] =
          decode_jpeg_turbo(sequential_jpeg(selection, size, *layouts[side], coefficients[side]));
    });
  } catch (const Error&) {
    return std::nullopt;  // Decoding the whole finds the fault again, and says whose it is.
  }
  return changes;
}

}  // namespace pinhole
