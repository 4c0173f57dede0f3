// Shading: from records and pixel centres to colours, once a pixel and primitive. This sorts a
// batch of pixels by shader, and hands each share to that shader's steps.

#if defined(PINHOLE_RASTER_SHADE_SHADE_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef PINHOLE_RASTER_SHADE_SHADE_INL_H
#undef PINHOLE_RASTER_SHADE_SHADE_INL_H
#else
#define PINHOLE_RASTER_SHADE_SHADE_INL_H
#endif

#include <algorithm>
#include <span>

#include "raster/shade/steps-inl.h"

HWY_BEFORE_NAMESPACE();
namespace pinhole::HWY_NAMESPACE {

class BatchShader {
 public:
  HWY_INLINE BatchShader(const Frame& frame, const Tile& tile)
      : frame_(frame), records_(tile.records.data()), steps_(frame) {}

  /// One record at all pixels. `colors` gets RGBA8 words.
  HWY_INLINE void shade(const Pixels& pixels, RecordId record, PixelBatch<Ints>& colors) {
    const ShaderIndex index = shader_of(records_, record);
    if (index != kFlatShader) {
      return shade_all(frame_.shaders[index], pixels, records_ + record, colors);
    }
    const Ints color = bits_of(broadcast_vec4(records_ + record).z);
    for (int i = 0, count = pixels.count; i < count; ++i) colors[i] = color;
  }

  /// A record for each pixel. The shaders among them take turns, from the highest down. Linear
  /// ones are left out. `Places` is Pixels or ScatteredPixels.
  template <class Places>
  HWY_NOINLINE void shade(const Places& pixels, const PixelBatch<Lanes<RecordId>>& records,
                          PixelBatch<Ints>& colors) {
    for (Ints turn = read_identities(pixels.count, records, colors);
         any(turn > ints(kFlatShader));) {
      turn = hn::MaxOfLanes(kInts, turn);
      const Shader& shader = frame_.shaders[hn::GetLane(turn)];
      const Ints next = list_items(turn, pixels.count, records);
      if (!shader.is_linear) {
        for (int item = 0; item < items_; ++item) {
          places_.xs[item] = pixels.x(vectors_[item]);
          places_.ys[item] = pixels.y(vectors_[item]);
        }
        shade_items(shader, turn, records, colors);
      }
      turn = next;
    }
  }

  /// Those of the last batch that had a record for each pixel.
  HWY_INLINE const PixelBatch<Ints>& shaders() const { return shaders_; }

 private:
  struct ItemPlaces {
    PixelBatch<Floats> xs, ys;

    HWY_INLINE Floats x(int item) const { return xs[item]; }
    HWY_INLINE Floats y(int item) const { return ys[item]; }
  };

  /// HWY_RESTRICT lets the compiler read the record once for a whole loop.
  HWY_NOINLINE void shade_all(const Shader& shader, const Pixels& HWY_RESTRICT pixels,
                              const float* HWY_RESTRICT record, PixelBatch<Ints>& colors) {
    const float* const alpha = record + RecordLayout(shader).color * kVec4sWords + 3;
    const bool is_opaque = shader.has_colors && alpha[0] == 255 && alpha[kVec4sWords] == 0 &&
                           alpha[2 * kVec4sWords] == 0;
    const auto same = [record](int /*vector*/) HWY_ATTR { return SameRecord{record}; };
    steps_.begin(shader, record);
    steps_.interpolate(0, pixels.count, same, pixels, colors, is_opaque);
    steps_.finish(pixels.count, colors);
  }

  /// Returns the highest shader in each lane. Until a lane is shaded, `colors` holds its red and
  /// green.
  HWY_NOINLINE Ints read_identities(int count, const PixelBatch<Lanes<RecordId>>& records,
                                    PixelBatch<Ints>& colors) {
    const float* const words = records_;
    Ints highest = ints(kFlatShader);
    for (int i = 0; i < count; ++i) {
      const Vec4s identity = gather_vec4s(words, records[i].values.data());
      shaders_[i] = bits_of(identity.y);
      colors[i] = bits_of(identity.z);
      blue_alpha_[i] = bits_of(identity.w);
      highest = hn::Max(highest, bits_of(identity.y));
    }
    return highest;
  }

  /// The items are the vectors in which a shader occurs. Those that have one record in all lanes
  /// come first. Returns the next highest shader in each lane.
  HWY_NOINLINE Ints list_items(Ints shader, int count, const PixelBatch<Lanes<RecordId>>& records) {
    PixelBatch<std::uint8_t> mixed;
    int alike_count = 0;
    int mixed_count = 0;
    Ints next = ints(kFlatShader);
    for (int i = 0; i < count; ++i) {
      const int occurs = any(shaders_[i] == shader) ? 1 : 0;
      const int is_alike = all(records[i].get() == ints(records[i][0])) ? 1 : 0;
      vectors_[alike_count] = mixed[mixed_count] = static_cast<std::uint8_t>(i);
      alike_count += occurs & is_alike;
      mixed_count += occurs & ~is_alike;
      next = hn::Max(next, hn::IfThenElseZero(shaders_[i] < shader, shaders_[i]));
    }
    std::copy_n(mixed.begin(), mixed_count, vectors_.begin() + alike_count);
    alike_items_ = alike_count;
    items_ = alike_count + mixed_count;
    return next;
  }

  /// The lanes of other shaders are shaded from whatever lies where this one's varyings would, and
  /// dropped.
  HWY_NOINLINE void shade_items(const Shader& shader, Ints index,
                                const PixelBatch<Lanes<RecordId>>& records,
                                PixelBatch<Ints>& colors) {
    const int count = items_;
    const float* const words = records_;
    const auto ids = [&](int item) { return records[vectors_[item]].values.data(); };
    const auto same = [&](int item) HWY_ATTR { return SameRecord{words + *ids(item)}; };
    const auto each = [&](int item) HWY_ATTR { return EachRecord{words, ids(item)}; };
    const auto lane = hn::FindKnownFirstTrue(kInts, shaders_[vectors_[0]] == index);
    begin(shader, index, words + ids(0)[lane], colors);
    steps_.interpolate(0, alike_items_, same, places_, results_);
    steps_.interpolate(alike_items_, count, each, places_, results_);
    if (steps_.lacks_finest_mipmaps()) {
      for (int item = alike_items_; item < count; ++item) {
        steps_.coarsen_other_lanes(item, shaders_[vectors_[item]] == index);
      }
    }
    steps_.finish(count, results_);
    for (int item = 0; item < count; ++item) {
      const int i = vectors_[item];
      colors[i] = select(shaders_[i] == index, results_[item], colors[i]);
    }
  }

  /// Mostly all items have the colour of their first record, which is then unpacked only once.
  HWY_INLINE void begin(const Shader& shader, Ints index, const float* first_record,
                        const PixelBatch<Ints>& red_green) {
    const std::span<const std::uint8_t> vectors(vectors_.data(), items_);
    const Vec4s first = broadcast_vec4(first_record);
    Ints differences = ints(0);
    for (const int i : vectors) {
      const Ints difference =
          (red_green[i] ^ bits_of(first.z)) | (blue_alpha_[i] ^ bits_of(first.w));
      differences = differences | hn::IfThenElseZero(shaders_[i] == index, difference);
    }
    steps_.begin(shader, first_record);
    if (all(differences == ints(0))) return;
    for (int item = 0; item < std::ssize(vectors); ++item) {
      steps_.set_tint(item, red_green[vectors[item]], blue_alpha_[vectors[item]]);
    }
  }

  const Frame& frame_;
  const float* records_;
  ShaderSteps steps_;

  // By vector of the batch.
  PixelBatch<Ints> shaders_, blue_alpha_;

  // By item.
  int items_ = 0;
  int alike_items_ = 0;
  PixelBatch<std::uint8_t> vectors_;
  ItemPlaces places_;
  PixelBatch<Ints> results_;
};

}  // namespace pinhole::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
