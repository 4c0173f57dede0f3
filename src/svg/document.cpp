#include "svg/document.hpp"

#include <fmt/core.h>

#include "pipeline/screen_layer.hpp"
#include "svg/elements.hpp"

namespace pinhole::svg {
namespace {

/// An `svg` element cuts off what leaves it, as a picture does.
void write_picture(const DrawList& list, std::string_view attributes,
                   const PictureMaker& make_picture, std::string& out) {
  out += fmt::format("<svg {0} width=\"{1}\" height=\"{2}\" viewBox=\"0 0 {1} {2}\">\n", attributes,
                     list.size.width, list.size.height);
  write_draws(list, make_picture, out);
  for (const Panel& panel : list.panels) {
    write_picture(panel.list, fmt::format(R"(x="{}" y="{}")", panel.corner.x, panel.corner.y),
                  make_picture, out);
  }
  if (!list.screen.draws.empty()) write_draws(screen_picture(list), make_picture, out);
  write_labels(place_labels(list), list.size, out);
  out += "</svg>\n";
}

}  // namespace

std::string document(const DrawList& list, const PictureMaker& make_picture) {
  std::string out = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n";
  write_picture(list,
                R"(xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink")",
                make_picture, out);
  return out;
}

}  // namespace pinhole::svg
