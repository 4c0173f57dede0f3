// Draws the same 10,000 seeded labels with pinhole and with Cairo, both in DejaVu Sans.

#include <cairo.h>
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <functional>

#include "against_cairo.hpp"
#include "base/parallel.hpp"
#include "render/frame_renderer.hpp"
#include "stopwatch.hpp"
#include "support/draw_lists.hpp"
#include "text/font.hpp"

namespace pinhole {
namespace {

constexpr Size kSize{1920, 1080};
constexpr int kLabels = 10'000;

DrawList random_labels(bool as_coordinates, double size, std::uint64_t seed) {
  test::Random random(seed);
  DrawList list = test::pixel_space(kSize);
  for (int k = 0; k < kLabels; ++k) {
    const glm::dvec3 at(random.real(0, kSize.width), random.real(0, kSize.height), 0);
    list.labels.push_back(
        {as_coordinates ? fmt::format("P{} ({:.1f}, {:.1f})", k, at.x, at.y) : fmt::format("{}", k),
         at, glm::dvec2(0), TextStyle{size, Anchor::bottom_left}});
  }
  return list;
}

/// Cairo keeps its glyphs from run to run. It does not kern.
void draw_with_cairo(cairo_surface_t* surface, const DrawList& list) {
  cairo_t* const context = bench::blank_context(surface);
  cairo_font_options_t* const options = cairo_font_options_create();
  cairo_font_options_set_antialias(options, CAIRO_ANTIALIAS_GRAY);
  cairo_font_options_set_hint_style(options, CAIRO_HINT_STYLE_NONE);
  cairo_font_options_set_hint_metrics(options, CAIRO_HINT_METRICS_OFF);
  cairo_set_font_options(context, options);
  cairo_font_options_destroy(options);
  cairo_select_font_face(context, "DejaVu Sans", CAIRO_FONT_SLANT_NORMAL, CAIRO_FONT_WEIGHT_NORMAL);
  const double size = list.labels.front().style.size;
  cairo_set_font_size(context, size);
  for (const Label& label : list.labels) {
    cairo_move_to(context, label.at.x, label.at.y - size * Font::kDescent / Font::kUnitsPerEm);
    cairo_show_text(context, label.text.c_str());
  }
  cairo_destroy(context);
  cairo_surface_flush(surface);
}

double time_of(const std::function<void()>& work) {
  return bench::best_milliseconds(3, work, 300);
}

/// Ours over Cairo's. Cairo puts glyphs on whole pixels, so the pictures are not compared by pixel.
double ink_ratio(const Image& image, cairo_surface_t* surface) {
  const unsigned char* const bytes = cairo_image_surface_get_data(surface);
  double ours = 0;
  double theirs = 0;
  for (std::size_t k = 0; k < kSize.area(); ++k) {
    ours += 255 - image.pixels()[k].g;
    theirs += 255 - bytes[4 * k + 1];
  }
  return ours / theirs;
}

/// Returns whether both laid as much ink.
bool compare(const DrawList& list, cairo_surface_t* surface) {
  const double cairo = time_of([&] { draw_with_cairo(surface, list); });
  Image image;
  // A new renderer each time, so that drawing the glyphs' outlines counts.
  const auto render = [&] { FrameRenderer().render(list, image); };
  const double threaded = time_of(render);
  double single = 0;
  with_threads(1, [&] { single = time_of(render); });
  const double ink = ink_ratio(image, surface);
  fmt::print("| {} | {} | {:.1f} | {:.1f} | {:.1f}x | {:.1f}x | {:.3f} |\n",
             list.labels.back().text, list.labels.back().style.size, cairo, threaded,
             cairo / threaded, cairo / single, ink);
  return std::abs(ink - 1) < 0.03;
}

bool print_table(std::uint64_t seed, cairo_surface_t* surface) {
  std::puts(
      "| 10,000 labels like | size | Cairo, ms | pinhole, ms | ratio | on one thread "
      "| ink, ours over Cairo's |\n"
      "|---|---|---|---|---|---|---|");
  bool is_same = true;
  for (const auto& [as_coordinates, size] : {std::pair{false, 16}, {true, 12}, {false, 32}}) {
    is_same &= compare(random_labels(as_coordinates, size, seed), surface);
  }
  return is_same;
}

}  // namespace
}  // namespace pinhole

int main(int argc, char** argv) {
  return pinhole::bench::run_against_cairo(argc, argv, pinhole::kSize, pinhole::print_table);
}
