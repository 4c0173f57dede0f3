// Two conventions put 5 bits a channel in a facet's spare bytes:
//
//               title             lowest bits   the top bit says
//   Magics      "COLOR=" + RGBA   red           the facet has the title's colour
//   VisCAM      anything else     blue          the facet has a colour
#include "io/models/stl_colors.hpp"

#include <algorithm>

#include "io/models/conventions.hpp"
#include "os/file.hpp"

namespace pinhole {
namespace {

constexpr std::uint16_t kTopBit = 0x8000;

std::uint8_t channel(std::uint16_t bits, int place) {
  return static_cast<std::uint8_t>(((bits >> (5 * place) & 31) * 255 + 15) / 31);
}

std::optional<Rgba8> title_color(std::span<const std::uint8_t> title) {
  constexpr std::string_view kKey = "COLOR=";
  const std::size_t at = as_text(title).find(kKey);
  if (at == std::string_view::npos || at + kKey.size() + 3 > title.size()) return {};
  const std::span<const std::uint8_t> rgb = title.subspan(at + kKey.size());
  return Rgba8{rgb[0], rgb[1], rgb[2], 255};
}

}  // namespace

StlColors read_stl_colors(std::span<const std::uint8_t> title,
                          std::span<const std::uint16_t> spare) {
  const std::optional<Rgba8> magics = title_color(title);
  const auto is_flagged = [](std::uint16_t bits) { return (bits & kTopBit) != 0; };
  // MeshLab writes this title whatever the colours are, and sets the top bit where there is one.
  const bool is_from_meshlab = as_text(title).starts_with("COLOR=\x7f\x7f\x7f MATERIAL=");
  if ((!magics || is_from_meshlab) && std::ranges::none_of(spare, is_flagged)) return {};
  const bool is_uniform = std::ranges::count(spare, spare.front()) == std::ssize(spare);
  const auto color_of = [&](std::uint16_t bits) -> Rgba8 {
    if (!magics) {
      if (!is_flagged(bits)) return to_rgba8(kUnstatedColor);
      return {channel(bits, 2), channel(bits, 1), channel(bits, 0), 255};
    }
    if ((is_flagged(bits) && !is_from_meshlab) || (is_uniform && bits == 0)) return *magics;
    return {channel(bits, 0), channel(bits, 1), channel(bits, 2), 255};
  };

  StlColors colors;
  if (!is_uniform) {
    colors.facets.resize(spare.size());
    std::ranges::transform(spare, colors.facets.begin(), color_of);
    return colors;
  }
  // All white, all black and a debugger's fill are what programs write that mean no colour.
  const Color whole = to_color(color_of(spare.front()));
  const bool is_fill = spare.front() == 0xCCCC || spare.front() == 0xCDCD;
  const bool is_unset = whole == kWhite || (whole == kBlack && (spare.front() & ~kTopBit) == 0);
  if (!is_fill && !is_unset) colors.whole = whole;
  return colors;
}

}  // namespace pinhole
