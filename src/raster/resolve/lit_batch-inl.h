// Hands a batch of fragments to their shaders, and holds the light that comes back.

#if defined(PINHOLE_RASTER_RESOLVE_LIT_BATCH_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef PINHOLE_RASTER_RESOLVE_LIT_BATCH_INL_H
#undef PINHOLE_RASTER_RESOLVE_LIT_BATCH_INL_H
#else
#define PINHOLE_RASTER_RESOLVE_LIT_BATCH_INL_H
#endif

#include <algorithm>
#include <utility>

#include "raster/physical/shade_physical.hpp"
#include "raster/resolve/backdrop-inl.h"
#include "raster/resolve/light_blend-inl.h"
#include "raster/resolve/resolve_linear.hpp"
#include "raster/shade/pixel_batch-inl.h"

HWY_BEFORE_NAMESPACE();
namespace pinhole::HWY_NAMESPACE {

struct LinearJob {
  Simd simd;
  const Frame& frame;
  const FrameBackdrop& backdrop;
  Tile& tile;
  const LinearOutput& output;
};

/// A batch of fragments of any shaders, turned into light.
class LitBatch {
 public:
  HWY_INLINE explicit LitBatch(const LinearJob& job) : job_(job) {}

  HWY_NOINLINE void shade(const Pixels& pixels, const PixelBatch<Lanes<RecordId>>& records,
                          const PixelBatch<Ints>& samples) {
    const std::size_t words = pixels.count * kVec4sWords;
    std::fill_n(light_.physical.begin(), words, 0);
    is_all_physical_ = true;
    shade_plain(job_.frame, job_.tile, pixels, records, colors, shaders_);
    Ints waiting = ints(kFlatShader);
    for (int i = 0; i < pixels.count; ++i) {
      is_linear[i] = bends_light[i] = no_lanes();
      shaders_[i] = hn::IfThenElseZero(samples[i] > ints(0), shaders_[i]);
      waiting = hn::Max(waiting, shaders_[i]);
    }
    // The shaders take turns, from the highest down.
    while (any(waiting > ints(kFlatShader))) {
      const Ints turn = hn::MaxOfLanes(kInts, waiting);
      const Shader& shader = job_.frame.shaders[hn::GetLane(turn)];
      waiting = ints(kFlatShader);
      fragments_.count = 0;
      for (int i = 0; i < pixels.count; ++i) {
        waiting = hn::Max(waiting, hn::IfThenElseZero(shaders_[i] < turn, shaders_[i]));
        const Mask lanes = shaders_[i] == turn;
        if (!shader.is_linear || !any(lanes)) continue;
        is_linear[i] = hn::Or(is_linear[i], lanes);
        if (shader.lit && shader.material->bends_light()) {
          bends_light[i] = hn::Or(bends_light[i], lanes);
        }
        pack(pixels, i, lanes, records[i].get(), samples[i]);
      }
      if (!shader.is_linear) continue;
      if ((!shader.lit || shader.material->transmission > 0) &&
          std::exchange(is_all_physical_, false)) {
        std::fill_n(light_.plain.begin(), words, 0);
        std::fill_n(light_.passing.begin(), words, 0);
      }
      shade_physical(job_.simd, job_.frame, job_.tile, shader, fragments_, light_);
    }
    if (job_.backdrop.varies()) paint_backdrop(pixels, records, samples);
  }

  HWY_INLINE PixelLight light(int i) const {
    const Vec4s none = with_w(thrice(floats(0)), floats(0));
    const Vec4s passing = is_all_physical_ ? none : read(light_.passing, i);
    PixelLight fragment{read(light_.physical, i), is_all_physical_ ? none : read(light_.plain, i),
                        xyz(passing), passing.w};
    if (all(is_linear[i])) return fragment;
    const Vec4s levels = unpack_levels(hn::IfThenZeroElse(is_linear[i], colors[i]));
    const Floats alpha = levels.w * floats(1.0F / 255);
    fragment.plain = fragment.plain + with_w(decoded(levels) * alpha, alpha);
    return fragment;
  }

  PixelBatch<Ints> colors;  ///< RGBA8, where a fragment is not linear.
  PixelBatch<Mask> is_linear, bends_light;

 private:
  static HWY_INLINE Vec4s read(const FragmentLight::Words& words, int i) {
    const float* const first = &words[i * kVec4sWords];
    return transpose(
        {load(first), load(first + kLanes), load(first + 2 * kLanes), load(first + 3 * kLanes)});
  }

  /// A fragment is shaded amid its own samples. The pixel's centre may lie outside the triangle,
  /// where its normals and uvs mean nothing and it may be buried in its neighbour's shadow.
  HWY_INLINE void pack(const Pixels& pixels, int i, Mask lanes, Ints records, Ints samples) {
    const SampleGrid& grid = job_.frame.grid;
    Floats x = floats(pixels.places[i].x) + pixels.center_x;
    Floats y = floats(pixels.places[i].y) + pixels.center_y;
    const Mask is_part = hn::And(lanes, samples < ints((1 << grid.samples) - 1));
    if (any(is_part)) {
      // Eight bits of count, and twelve each for the sums of x and y.
      Ints sums = ints(0);
      for (int bit = 0; bit < grid.samples; ++bit) {
        const int sample = grid.samples == 16 ? bit / 4 + bit % 4 * 4 : bit;
        sums = sums + hn::IfThenElseZero(hn::TestBit(samples, ints(1 << bit)),
                                         ints(1 | grid.x[sample] << 8 | grid.y[sample] << 20));
      }
      const Floats per_step =
          floats(1.0F / (1 << kStepBits)) / at_least(to_floats(sums & ints(255)), 1);
      const Floats half = floats(0.5F);
      x = select(is_part, x - half + to_floats(hn::ShiftRight<8>(sums) & ints(4095)) * per_step, x);
      y = select(is_part, y - half + to_floats(top_bits<12>(sums)) * per_step, y);
    }
    const int at = fragments_.count;
    store(compress(records, lanes), &fragments_.records[at]);
    store(bits_as_floats(compress(bits_of(x), lanes)), &fragments_.x[at]);
    store(bits_as_floats(compress(bits_of(y), lanes)), &fragments_.y[at]);
    store(compress(vec4_places() + ints(i * kVec4sWords), lanes), &fragments_.slots[at]);
    fragments_.count += count_lanes(lanes);
  }

  HWY_NOINLINE void paint_backdrop(const Pixels& pixels, const PixelBatch<Lanes<RecordId>>& records,
                                   const PixelBatch<Ints>& samples) {
    const PixelRect& rect = job_.tile.rect;
    for (int i = 0; i < pixels.count; ++i) {
      const Mask lanes = hn::And(records[i].get() == ints(kNoRecord), samples[i] > ints(0));
      if (!any(lanes)) continue;
      const Floats x = floats(pixels.places[i].x + rect.left) + pixels.center_x;
      const Floats y = floats(pixels.places[i].y + rect.top) + pixels.center_y;
      if (!job_.backdrop.shows_environment) {
        colors[i] = select(lanes, backdrop_colors(job_.frame, job_.backdrop, x, y), colors[i]);
        continue;
      }
      const Vec3s seen = backdrop_light(job_.frame, job_.backdrop, x, y);
      const Vec4s held = read(light_.physical, i);
      store_vec4s(with_w(select(lanes, seen, xyz(held)), select(lanes, floats(1), held.w)),
                  &light_.physical[i * kVec4sWords]);
      is_linear[i] = hn::Or(is_linear[i], lanes);
    }
  }

  const LinearJob& job_;
  PixelBatch<Ints> shaders_;
  Fragments fragments_;
  FragmentLight light_;
  bool is_all_physical_ = true;  ///< Then the other kinds of light are not set.
};

}  // namespace pinhole::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
