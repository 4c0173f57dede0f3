#include "raster/resolve/resolve_linear.hpp"

#include <algorithm>
#include <utility>

#include "raster/physical/shade_physical.hpp"
#include "simd/kernels.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "raster/resolve/resolve_linear.cpp"
#include <hwy/foreach_target.h>

#include "raster/cover/blocks-inl.h"
#include "raster/resolve/backdrop-inl.h"
#include "raster/resolve/blend-inl.h"
#include "raster/resolve/fragment_queue-inl.h"
#include "raster/resolve/light_blend-inl.h"

HWY_BEFORE_NAMESPACE();
namespace pinhole::HWY_NAMESPACE {
namespace {

struct Job {
  Simd simd;
  const Frame& frame;
  const FrameBackdrop& backdrop;
  Tile& tile;
  const LinearOutput& output;
};

/// A batch of fragments of any shaders, turned into light.
class LitBatch {
 public:
  HWY_INLINE explicit LitBatch(const Job& job) : job_(job) {}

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

  const Job& job_;
  PixelBatch<Ints> shaders_;
  Fragments fragments_;
  FragmentLight light_;
  bool is_all_physical_ = true;  ///< Then the other kinds of light are not set.
};

/// Writes a span four pixels wide, as far as it lies in the tile.
HWY_NOINLINE void write_floats(const Vec4s& values, SpanOrigin origin, const PixelRect& rect,
                               FloatImage& image) {
  std::array<glm::vec4, kLanes> pixels;
  hn::StoreInterleaved4(values.x, values.y, values.z, values.w, kFloats, &pixels[0].x);
  for (int lane = 0; lane < kLanes; ++lane) {
    const int x = rect.left + static_cast<int>(origin.x) + lane % 4;
    const int y = rect.top + static_cast<int>(origin.y) + lane / 4;
    if (x <= rect.right && y <= rect.bottom) image.row(y)[x] = pixels[lane];
  }
}

/// Pixels that have all their light.
struct FinishedSpan {
  Vec4s physical;
  Vec4s plain;  ///< With the share that is transparent in w.
  Mask is_linear;
  Ints stored;  ///< The colours of the others.
  SpanOrigin origin;
};

template <int Samples>
class LinearResolver : public FragmentQueue<Samples, LinearResolver<Samples>> {
 public:
  HWY_INLINE explicit LinearResolver(const Job& job)
      : Queue(job.tile), job_(job), image_(job.output.image), batch_(job) {
    start_pixels();
  }

  static constexpr bool kShadesAtCentres = false;

  /// Even a hidden fragment decides whether its pixel is blended in linear light.
  HWY_INLINE bool is_dark() const { return all(is_linear_) && light_.is_dark(); }

  HWY_INLINE bool shows_only_background() const {
    return image_ != nullptr && !job_.backdrop.varies();
  }
  HWY_INLINE bool fill_empty(int x, int y) const {
    if (!shows_only_background()) return false;
    write({static_cast<float>(x), static_cast<float>(y)},
          ints(std::bit_cast<std::int32_t>(job_.frame.background)));
    return true;
  }

  HWY_NOINLINE void flush() {
    Pixels& pixels = this->pixels_;
    batch_.shade(pixels, this->records_, this->samples_);
    for (int i = 0; i < pixels.count; ++i) {
      if (this->roles_[i] == Role::alone) {
        take_alone(i);
        continue;
      }
      Ints samples = this->samples_[i];
      if (image_ == nullptr) {
        // Each sample sees straight through the first glass that bends light.
        const Ints glass = hn::IfThenElseZero(batch_.bends_light[i], samples);
        samples = hn::AndNot(hn::AndNot(past_glass_, glass), samples);
        past_glass_ = past_glass_ | glass;
      }
      light_.add(batch_.light(i), samples);
      is_linear_ = hn::Or(is_linear_, batch_.is_linear[i]);
      if (!all(is_linear_)) stored_.add(batch_.colors[i], samples);
      if (this->roles_[i] == Role::last_part) {
        finish(pixels.places[i], light_.sum(), is_linear_, stored_.colors(job_.frame.background));
        start_pixels();
      }
    }
    pixels.count = 0;
    show_finished();
  }

 private:
  using Queue = FragmentQueue<Samples, LinearResolver>;

  HWY_INLINE void start_pixels() {
    light_.reset();
    stored_.reset();
    is_linear_ = no_lanes();
    past_glass_ = ints(0);
  }

  HWY_INLINE void take_alone(int i) {
    const SpanOrigin origin = this->pixels_.places[i];
    if (image_ != nullptr && !any(batch_.is_linear[i])) return write(origin, batch_.colors[i]);
    PixelLight light = batch_.light(i);
    light.clear = floats(1) - light.physical.w - light.plain.w;
    finish(origin, light, batch_.is_linear[i], batch_.colors[i]);
  }

  HWY_INLINE void finish(SpanOrigin origin, const PixelLight& light, Mask is_linear, Ints stored) {
    if (image_ != nullptr) {
      finished_[finished_count_++] = {light.physical, with_w(xyz(light.plain), light.clear),
                                      is_linear, stored, origin};
      return;
    }
    write_floats(light.physical, origin, job_.tile.rect, *job_.output.physical);
    write_floats(with_w(xyz(light.plain), light.clear), origin, job_.tile.rect, *job_.output.plain);
  }

  HWY_NOINLINE void show_finished() {
    const Frame& frame = job_.frame;
    const std::span spans(finished_.data(), std::exchange(finished_count_, 0));
    for (FinishedSpan& span : spans)
      span.physical = tone_mapped(span.physical, frame.list->lighting);
    for (const FinishedSpan& span : spans) {
      const Ints colors =
          shown(xyz(span.physical) + xyz(span.plain), span.plain.w, frame.background.a == 255);
      write(span.origin, select(span.is_linear, colors, span.stored));
    }
  }

  HWY_INLINE void write(SpanOrigin origin, Ints colors) const {
    SpanWriter(image_->pixels().data(), image_->width(), job_.tile.rect)
        .write<Queue::kSpanWidth>(origin, colors);
  }

  const Job& job_;
  Image* image_;
  LitBatch batch_;
  LightBlender<Samples> light_;
  PixelBlender<Samples> stored_;
  Mask is_linear_;
  Ints past_glass_;  ///< A bit for each sample.
  PixelBatch<FinishedSpan> finished_;
  std::size_t finished_count_ = 0;
};

template <int Samples>
HWY_NOINLINE void resolve_blocks(const Job& job) {
  Tile& tile = job.tile;
  const int width = kBlockSide << job.frame.grid.cell_width_bits;
  const int height = kBlockSide << job.frame.grid.cell_height_bits;
  LinearResolver<Samples> resolver(job);
  for (int row = 0; row * height < tile.rect.height(); ++row) {
    for (int column = 0; column * width < tile.rect.width(); ++column) {
      const int block = row * kBlockColumns + column;
      open_block(tile, tile.opaque, block);
      resolver.add_block(block, column * width, row * height);
    }
  }
  resolver.flush();
}

void resolve_linear(Simd simd, const Frame& frame, const FrameBackdrop& backdrop, Tile& tile,
                    const LinearOutput& output) {
  const Job job{simd, frame, backdrop, tile, output};
  if (frame.grid.samples == 1) resolve_blocks<1>(job);
  if (frame.grid.samples == 4) resolve_blocks<4>(job);
  if (frame.grid.samples == 16) resolve_blocks<16>(job);
}

}  // namespace
}  // namespace pinhole::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace pinhole {

void resolve_linear(Simd simd, const Frame& frame, const FrameBackdrop& backdrop, Tile& tile,
                    const LinearOutput& output) {
  PINHOLE_KERNEL(simd, resolve_linear)(simd, frame, backdrop, tile, output);
}

}  // namespace pinhole
#endif
