#include <algorithm>
#include <bit>

#include "base/fail.hpp"
#include "base/parallel.hpp"
#include "light/environment_data.hpp"
#include "light/prefilter.hpp"
#include "light/sphere_grid.hpp"

namespace pinhole {
namespace {

constexpr int kWidestKept = 4096;
constexpr int kWidestOctave = 256;
constexpr int kPatchesWidth = 64;
constexpr int kLeastOctave = 32;
/// Far beyond the sun, yet sums of it stay within a float's range.
constexpr float kBrightest = 1e12F;

FloatImage checked(const RadianceImage& image) {
  const auto [width, height] = image.size;
  if (width < 1 || height < 1 || image.pixels.size() != image.size.area()) {
    fail("an environment of {}x{} cannot have {} pixels", width, height, image.pixels.size());
  }
  FloatImage floats(image.size);
  std::ranges::transform(image.pixels, floats.pixels.begin(), [](const glm::vec3& light) {
    if (!(std::min({light.r, light.g, light.b}) >= 0) ||
        !std::isfinite(luminance(light / kBrightest))) {
      fail("an environment's light must be finite and not negative");
    }
    return glm::vec4(glm::min(light, kBrightest), 1);
  });
  return floats;
}

glm::vec3 mean_of(const FloatImage& image) {
  const SphereGrid grid(image.size);
  glm::dvec4 sum(0);
  for (int y = 0; y < image.size.height; ++y) {
    for (int x = 0; x < image.size.width; ++x) {
      sum += glm::dvec4(image.row(y)[x]) * grid.solid_angle(y);
    }
  }
  return sum / sum.w;
}

}  // namespace

Environment::Environment(RadianceImage image) : data_(std::make_unique<Data>()) {
  std::array<FloatImage, Data::kLevels> levels{checked(image)};
  image = {};
  FloatImage& sharp = levels.front();
  const Size kept{std::min(sharp.size.width, kWidestKept),
                  std::min(sharp.size.height, kWidestKept)};
  if (kept != sharp.size) sharp = resized(sharp, kept);

  const int width = std::clamp(static_cast<int>(std::bit_ceil(static_cast<unsigned>(kept.width))),
                               kPatchesWidth, kWidestOctave);
  std::vector<FloatImage> octaves{resized(sharp, {width, width / 2})};
  while (octaves.back().size.width > kLeastOctave) {
    octaves.push_back(halved_smoothly(octaves.back(), Sides::wrap));
  }
  parallel_tasks(levels.size(), [&](std::size_t level) {
    if (level == 0) {
      data_->patches = sky_patches(octaves[octaves.size() - 2]);
    } else {
      levels[level] = prefiltered(octaves, static_cast<double>(level) / (Data::kLevels - 1));
    }
  });
  for (const FloatImage& level : levels) data_->levels.add(level, Sides::wrap);
  data_->mean = mean_of(octaves.back());
}

Environment::~Environment() = default;

}  // namespace pinhole
