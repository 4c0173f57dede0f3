// Strokes the same seeded two-pixel lines with the canvas renderer and with Cairo.

#include <cairo.h>
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <functional>
#include <numbers>

#include "against_cairo.hpp"
#include "base/parallel.hpp"
#include "canvas/canvas_renderer.hpp"
#include "stopwatch.hpp"
#include "support/draw_lists.hpp"
#include "support/random.hpp"

namespace pinhole {
namespace {

constexpr Size kSize{1920, 1080};
constexpr double kWidth = 2;

using Line = std::array<glm::vec3, 2>;

std::vector<Line> random_lines(std::size_t count, double longest, std::uint64_t seed) {
  test::Random random(seed);
  std::vector<Line> lines(count);
  for (Line& line : lines) {
    const double x = random.real(0, kSize.width);
    const double y = random.real(0, kSize.height);
    const double angle = random.real(0, 2 * std::numbers::pi);
    const double length = random.real(2, longest);
    line = {{{x, y, 0}, {x + length * std::cos(angle), y + length * std::sin(angle), 0}}};
  }
  return lines;
}

DrawList draw_list(std::span<const Line> lines, std::size_t lines_per_object) {
  DrawList list = test::pixel_space(kSize);
  for (std::size_t first = 0; first < lines.size(); first += lines_per_object) {
    MeshData mesh;
    for (const Line& line : lines.subspan(first, lines_per_object)) {
      const auto start = static_cast<VertexIndex>(mesh.positions.size());
      mesh.positions.insert(mesh.positions.end(), line.begin(), line.end());
      mesh.lines.add(std::array{start, start + 1});
    }
    test::add_stroked(list, std::move(mesh), {.width = kWidth});
  }
  return list;
}

void draw_with_cairo(cairo_surface_t* surface, std::span<const Line> lines,
                     std::size_t lines_per_stroke, cairo_antialias_t antialias) {
  cairo_t* const context = bench::blank_context(surface);
  cairo_set_antialias(context, antialias);
  cairo_set_line_width(context, kWidth);
  for (std::size_t k = 0; k < lines.size(); ++k) {
    cairo_move_to(context, lines[k][0].x, lines[k][0].y);
    cairo_line_to(context, lines[k][1].x, lines[k][1].y);
    if ((k + 1) % lines_per_stroke == 0) cairo_stroke(context);
  }
  cairo_destroy(context);
  cairo_surface_flush(surface);
}

double time_of(const std::function<void()>& work) {
  return bench::best_milliseconds(2, work, 200);
}

double mean_difference(const Image& image, cairo_surface_t* surface) {
  const unsigned char* const bytes = cairo_image_surface_get_data(surface);
  double sum = 0;
  for (std::size_t k = 0; k < kSize.area(); ++k) {
    sum += std::abs(image.pixels()[k].g - bytes[4 * k + 1]);
  }
  return sum / static_cast<double>(kSize.area());
}

/// Returns whether both drew the same picture.
bool compare(std::span<const Line> lines, double longest, cairo_surface_t* surface) {
  const auto time_cairo = [&](std::size_t lines_per_stroke, cairo_antialias_t antialias) {
    return time_of([&] { draw_with_cairo(surface, lines, lines_per_stroke, antialias); });
  };
  // Stroking line by line is Cairo's faster way, so both rows are held against that.
  const double coarse = time_cairo(1, CAIRO_ANTIALIAS_FAST);
  const double cairo = std::min(coarse, time_cairo(1, CAIRO_ANTIALIAS_DEFAULT));

  bool is_same = true;
  for (const std::size_t lines_per_object : {std::size_t{1}, lines.size()}) {
    const double same_way = time_cairo(lines_per_object, CAIRO_ANTIALIAS_DEFAULT);
    const double best = std::min(cairo, same_way);
    const DrawList list = draw_list(lines, lines_per_object);
    CanvasRenderer renderer(best_simd());
    Image image(kSize, Channels::rgb);
    const auto render = [&] { renderer.render(list, image); };
    const double threaded = time_of(render);
    double single = 0;
    with_threads(1, [&] { single = time_of(render); });
    const double difference = mean_difference(image, surface);
    fmt::print("| {} | 2 to {} | {} | {:.1f} | {:.1f} | {:.2f} | {:.1f}x | {:.1f}x | {:.2f} |\n",
               lines.size(), longest, lines_per_object == 1 ? "objects" : "one path", same_way,
               best, threaded, best / threaded, best / single, difference);
    is_same &= difference < 4;
  }
  return is_same;
}

bool print_table(std::uint64_t seed, cairo_surface_t* surface) {
  std::puts(
      "| lines | length | as | Cairo, ms | Cairo at its best | pinhole, ms | ratio | on one thread "
      "| mean difference |\n"
      "|---|---|---|---|---|---|---|---|---|");
  bool is_same = true;
  for (const auto& [count, longest] : {std::pair{10'000, 60}, {10'000, 400}, {100'000, 60}}) {
    is_same &= compare(random_lines(count, longest, seed), longest, surface);
  }
  return is_same;
}

}  // namespace
}  // namespace pinhole

int main(int argc, char** argv) {
  return pinhole::bench::run_against_cairo(argc, argv, pinhole::kSize, pinhole::print_table);
}
