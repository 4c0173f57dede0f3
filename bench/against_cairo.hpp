#pragma once

#include <cairo.h>

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <exception>
#include <functional>
#include <memory>

#include "pinhole/image.hpp"

namespace pinhole::bench {

/// The `main` of a benchmark whose one argument is a seed. `print_table` gets a surface for Cairo,
/// and returns whether both drew the same pictures.
inline int run_against_cairo(
    int argc, char** argv, Size size,
    const std::function<bool(std::uint64_t seed, cairo_surface_t* surface)>& print_table) try {
  const std::unique_ptr<cairo_surface_t, decltype(&cairo_surface_destroy)> surface(
      cairo_image_surface_create(CAIRO_FORMAT_RGB24, size.width, size.height),
      &cairo_surface_destroy);
  const std::uint64_t seed = argc > 1 ? std::strtoull(argv[1], nullptr, 10) : 1;
  if (print_table(seed, surface.get())) return EXIT_SUCCESS;
  std::fputs("The pictures differ.\n", stderr);
  return EXIT_FAILURE;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return EXIT_FAILURE;
}

/// Paints the surface white, and leaves the ink black. The caller destroys it.
inline cairo_t* blank_context(cairo_surface_t* surface) {
  cairo_t* const context = cairo_create(surface);
  cairo_set_source_rgb(context, 1, 1, 1);
  cairo_paint(context);
  cairo_set_source_rgb(context, 0, 0, 0);
  return context;
}

}  // namespace pinhole::bench
