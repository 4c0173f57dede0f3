#include "diff/perceptual.hpp"

#include <glm/vec2.hpp>

#include "diff/pixel_grid.hpp"

// To give pixelmatch's counts, this keeps to its constants, its order of floating-point operations
// and its way of breaking ties. Its colour distance is that of Kotsarenko and Ramos (2010), and its
// test for anti-aliasing that of Vyšniauskas (2009).
namespace pinhole {
namespace {

using Grid = PixelGrid<Rgba8>;

struct ColorChange {
  double red, green, blue;

  double luma() const { return red * 0.29889531 + green * 0.58662247 + blue * 0.11448223; }

  /// Squared, in YIQ space.
  double distance() const {
    const double y = luma();
    const double i = red * 0.59597799 - green * 0.27417610 - blue * 0.32180189;
    const double q = red * 0.21147017 - green * 0.52261711 + blue * 0.31114694;
    return 0.5053 * y * y + 0.299 * i * i + 0.1957 * q * q;
  }
};

constexpr double kGreatestDistance = 35215;

/// Both pixels are seen over a backdrop whose channels flip between dark and light at unrelated
/// periods along the image's bytes, so that no colour can pass for transparency.
ColorChange change_between(Rgba8 from, Rgba8 to, std::size_t pixel_index) {
  const auto channel = [&](int before, int after, double period) {
    if (from.a == to.a && to.a == 255) return static_cast<double>(before - after);
    const bool is_light = static_cast<std::uint64_t>(4.0 * pixel_index / period) % 2 == 1;
    const int backdrop = is_light ? 207 : 48;
    return (before * from.a - after * to.a - backdrop * (from.a - to.a)) / 255.0;
  };
  return {channel(from.r, to.r, 1), channel(from.g, to.g, 1.618033988749895),
          channel(from.b, to.b, 2.618033988749895)};
}

/// A pixel is on plain ground if three neighbours match it. The image's border counts as one.
bool is_plain(const Grid& grid, glm::ivec2 at, int matches_with_itself) {
  const bool on_border =
      at.x == 0 || at.y == 0 || at.x == grid.size.width - 1 || at.y == grid.size.height - 1;
  return matches_with_itself - 1 + (on_border ? 1 : 0) >= 3;
}

bool is_in_solid_color(const Grid& grid, glm::ivec2 at) {
  int equal = 0;
  grid.for_block(at.x, at.y, [&](int x, int y) { equal += grid.at(x, y) == grid.at(at.x, at.y); });
  return is_plain(grid, at, equal);
}

/// Such a pixel lies on a slope of brightness, one end of which is solid colour in both images.
bool is_anti_aliased(const Grid& grid, const Grid& other, glm::ivec2 at) {
  struct End {
    double step = 0;
    glm::ivec2 at{};
  };
  End brightest;
  End darkest;
  int level = 0;
  grid.for_block(at.x, at.y, [&](int x, int y) {
    const double step =
        change_between(grid.at(at.x, at.y), grid.at(x, y), grid.index(at.x, at.y)).luma();
    level += step == 0;
    if (step < brightest.step) brightest = {step, {x, y}};
    if (step > darkest.step) darkest = {step, {x, y}};
  });
  if (is_plain(grid, at, level) || brightest.step == 0 || darkest.step == 0) return false;
  const auto is_solid = [&](const End& end) {
    return is_in_solid_color(grid, end.at) && is_in_solid_color(other, end.at);
  };
  return is_solid(brightest) || is_solid(darkest);
}

}  // namespace

bool looks_different(const Image& golden, const Image& actual, int x, int y, double threshold,
                     bool include_aa) {
  const Grid before = grid_of(golden);
  const Grid after = grid_of(actual);
  const ColorChange change = change_between(before.at(x, y), after.at(x, y), before.index(x, y));
  if (change.distance() <= kGreatestDistance * threshold * threshold) return false;
  return include_aa ||
         !(is_anti_aliased(before, after, {x, y}) || is_anti_aliased(after, before, {x, y}));
}

}  // namespace pinhole
