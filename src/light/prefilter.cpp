// The lobe is cut into rings, each twice as wide as the one inside it, and each ring is summed
// exactly at the resolution that suits it. So there is no noise, even round a sun, and the time
// grows with the pixels alone.

#include "light/prefilter.hpp"

#include <algorithm>

#include "base/parallel.hpp"
#include "light/sphere_grid.hpp"

namespace pinhole {
namespace {

/// The part of a lobe that one octave sums. Angles are held as 1 − cosine.
struct Ring {
  double alpha_squared;
  double inner;  ///< Where the ring before ends; 0 for the first.
  double outer;  ///< 0 for the last, which takes all the rest.

  /// Falls from 1 at half the angle of `end` to 0 there.
  static double window(double versine, double end) {
    const double t = std::clamp((end - versine) / (0.75 * end), 0.0, 1.0);
    return t * t * (3 - 2 * t);
  }
  double reach() const { return outer > 0 ? std::min(outer, 1.0) : 1; }
  double weight(double versine) const {
    const double share =
        (outer > 0 ? window(versine, outer) : 1) - (inner > 0 ? window(versine, inner) : 0);
    const double spread = (1 - versine / 2) * (alpha_squared - 1) + 1;
    return share * (1 - versine) / (spread * spread);
  }
};

/// How many of its octave's pixels from the centre a ring ends. Two rings meet only roughly, which
/// shows round a light that is far brighter than the rest. Wider rings meet better, and take
/// longer.
int ring_pixels(const FloatImage& environment) {
  float sum = 0;
  float most = 0;
  for (const glm::vec4& light : environment.pixels) {
    sum += light.g;
    most = std::max(most, light.g);
  }
  return most * static_cast<float>(environment.pixels.size()) > 20 * sum ? 10 : 4;
}

/// Along a row the weights are the same at every pixel, so whole rows are added at once.
void add_ring(const FloatImage& source, const Ring& ring, FloatImage& sums) {
  const SphereGrid grid(source.size);
  const int width = source.size.width;
  std::vector<double> turn_cosines(width / 2 + 1);
  for (int turn = 0; turn <= width / 2; ++turn) {
    turn_cosines[turn] = portable::sincos_degrees(360.0 * turn / width).cos;
  }
  parallel_ranges(source.size.height, 32, [&](int begin, int end) {
    Buffer<glm::vec4> twice(2 * width);
    for (int y = begin; y < end; ++y) {
      float* __restrict const sum = &sums.row(y)->x;
      for (int other = 0; other < source.size.height; ++other) {
        for (int turn = 0; turn <= width / 2; ++turn) {
          const double versine = 1 - grid.rows[y].cos * grid.rows[other].cos -
                                 grid.rows[y].sin * grid.rows[other].sin * turn_cosines[turn];
          if (versine >= ring.reach()) break;
          if (turn == 0) {
            std::copy_n(source.row(other), width,
                        std::copy_n(source.row(other), width, twice.data()));
          }
          const double sides = turn == 0 || turn == width / 2 ? 0.5 : 1;
          const auto weight =
              static_cast<float>(ring.weight(versine) * grid.solid_angle(other) * sides);
          const float* const right = &twice[turn].x;
          const float* const left = &twice[width - turn].x;
          for (int k = 0; k < 4 * width; ++k) sum[k] += (left[k] + right[k]) * weight;
        }
      }
    }
  });
}

}  // namespace

FloatImage prefiltered(std::span<const FloatImage> octaves, double roughness) {
  const double alpha = roughness * roughness;
  const auto step = [](const FloatImage& octave) { return std::numbers::pi / octave.size.height; };
  if (alpha < step(octaves.front()) / 2) return octaves.front();
  const double pixels = ring_pixels(octaves.front());
  const auto ring_end = [&](const FloatImage& octave) {
    return 1 - portable::cos(pixels * step(octave));
  };
  // The result has at least twice the last octave's size, so that it is smooth.
  while (octaves.size() > 2 && step(octaves[1]) < 0.8 * alpha) octaves = octaves.subspan(1);

  FloatImage sums(octaves.back().size);
  for (std::size_t k = octaves.size(); k-- > 0;) {
    const bool is_last = k + 1 == octaves.size();
    if (!is_last) sums = doubled_smoothly(sums);
    add_ring(
        octaves[k],
        {alpha * alpha, k > 0 ? ring_end(octaves[k - 1]) : 0, is_last ? 0 : ring_end(octaves[k])},
        sums);
  }
  // w has summed the weights themselves, so an even environment stays exactly even.
  for (glm::vec4& sum : sums.pixels) sum /= sum.w;
  return sums;
}

}  // namespace pinhole
