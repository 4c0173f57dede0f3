#include "raster/resolve/resolve_linear.hpp"

#include <algorithm>
#include <utility>

#include "simd/kernels.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "raster/resolve/resolve_linear.cpp"
#include <hwy/foreach_target.h>

#include "raster/cover/blocks-inl.h"
#include "raster/resolve/blend-inl.h"
#include "raster/resolve/fragment_queue-inl.h"
#include "raster/resolve/lit_batch-inl.h"

HWY_BEFORE_NAMESPACE();
namespace pinhole::HWY_NAMESPACE {
namespace {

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
  Ints stored;  ///< RGBA8, for the pixels that are not linear.
  SpanOrigin origin;
};

template <int Samples>
class LinearResolver : public FragmentQueue<Samples, LinearResolver<Samples>> {
 public:
  HWY_INLINE explicit LinearResolver(const LinearJob& job)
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
    for (FinishedSpan& span : spans) {
      span.physical = tone_mapped(span.physical, frame.list->lighting);
    }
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

  const LinearJob& job_;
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
HWY_NOINLINE void resolve_blocks(const LinearJob& job) {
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
  const LinearJob job{simd, frame, backdrop, tile, output};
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
