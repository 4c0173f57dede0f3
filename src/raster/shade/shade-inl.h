// Shading: from records and pixel centres to colours, once a pixel and primitive. Each step runs
// over a whole batch of vectors before the next starts. The steps are short, and end after a
// division or a square root, so that the processor can work on many vectors at once while it waits
// for one.

#if defined(PINHOLE_RASTER_SHADE_SHADE_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef PINHOLE_RASTER_SHADE_SHADE_INL_H
#undef PINHOLE_RASTER_SHADE_SHADE_INL_H
#else
#define PINHOLE_RASTER_SHADE_SHADE_INL_H
#endif

#include "raster/shade/interpolate-inl.h"
#include "raster/shade/pixel_batch-inl.h"

HWY_BEFORE_NAMESPACE();
namespace pinhole::HWY_NAMESPACE {

class BatchShader {
 public:
  HWY_INLINE BatchShader(const Frame& frame, const Tile& tile)
      : frame_(frame), records_(tile.records.data()) {}

  /// One record at all pixels. `colors` gets RGBA8 words.
  HWY_NOINLINE void shade(const Pixels& pixels, RecordId record, PixelBatch<Ints>& colors) {
    const int count = pixels.count;
    const float* const words = records_ + record;
    const Vec4s identity = broadcast_vec4(words);
    const ShaderIndex index = shader_of(records_, record);
    if (index == kFlatShader) {
      for (int i = 0; i < count; ++i) colors[i] = bits_of(identity.z);
      return;
    }
    const Shader& shader = frame_.shaders[index];
    tints_[0] = unpack_wide_color(bits_of(identity.z), bits_of(identity.w));
    interpolate(
        shader, 0, count, [&](int /*item*/) HWY_ATTR { return SameRecord{words}; }, pixels);
    color(shader, count, true, colors);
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
          x_[item] = pixels.x(vectors_[item]);
          y_[item] = pixels.y(vectors_[item]);
        }
        shade_items(shader, turn, records, colors);
      }
      turn = next;
    }
  }

  /// Those of the last batch that had a record for each pixel.
  HWY_INLINE const PixelBatch<Ints>& shaders() const { return shaders_; }

 private:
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
    const ItemPlaces places{*this};
    interpolate(
        shader, 0, alike_items_,
        [&](int item) HWY_ATTR { return SameRecord{words + records[vectors_[item]][0]}; }, places);
    interpolate(
        shader, alike_items_, count,
        [&](int item) HWY_ATTR {
          return EachRecord{words, records[vectors_[item]].values.data()};
        },
        places);
    for (int item = 0; item < count; ++item) {
      tints_[item] = unpack_wide_color(colors[vectors_[item]], blue_alpha_[vectors_[item]]);
    }
    color(shader, count, false, results_);
    for (int item = 0; item < count; ++item) {
      const int i = vectors_[item];
      colors[i] = select(shaders_[i] == index, results_[item], colors[i]);
    }
  }

  struct ItemPlaces {
    const BatchShader& batch;

    HWY_INLINE Floats x(int item) const { return batch.x_[item]; }
    HWY_INLINE Floats y(int item) const { return batch.y_[item]; }
  };

  template <class RecordOf, class Places>
  HWY_INLINE void interpolate(const Shader& shader, int first, int end, const RecordOf& record_of,
                              const Places& places) {
    const RecordLayout layout(shader);
    for (int i = first; i < end; ++i) {
      at_[i].set(record_of(i)[RecordLayout::kAnchor], places.x(i), places.y(i));
    }
    const auto read_vec3s = [&](int vec4, PixelBatch<Vec3s>& values) HWY_ATTR {
      for (int i = first; i < end; ++i) values[i] = xyz(at_[i].value(record_of(i), vec4));
    };
    if (shader.lit) read_vec3s(layout.normal, normals_);
    if (shader.has_positions) read_vec3s(layout.position, positions_);
    if (shader.has_colors) {
      for (int i = first; i < end; ++i) {
        const Vec4s levels = at_[i].value(record_of(i), layout.color);
        levels_[i] = {clamp(levels.x, 0, 255), clamp(levels.y, 0, 255), clamp(levels.z, 0, 255),
                      clamp(levels.w, 0, 255)};
      }
    }
    if (shader.has_texture) {
      for (int i = first; i < end; ++i) {
        at_[i].varying(record_of(i), layout.uv).store_first_pair(texture_points_[i]);
      }
    }
    if (shader.has_emissive_texture) {
      for (int i = first; i < end; ++i) {
        at_[i].varying(record_of(i), layout.uv).store_second_pair(emissive_points_[i]);
      }
    }
  }

  /// From the varyings and the tints to RGBA8 words. With `one_tint`, the first is for all. The
  /// shader is a copy, so that the compiler knows that its flags hold for a whole loop.
  HWY_NOINLINE void color(const Shader shader, int count, bool one_tint, PixelBatch<Ints>& colors) {
    const std::optional<float> cutoff = shader.material->alpha_cutoff;
    const int tint_mask = one_tint ? 0 : ~0;
    if (shader.has_texture) {
      sample_texture((*shader.maps)[MapSlot::color], texture_points_, count, colors);
      const bool is_bare = !shader.lit && !shader.has_colors && !cutoff;
      if (is_bare && are_white(std::span(tints_).first(one_tint ? 1 : count))) return;
      apply_texels(shader, count, colors);
    } else if (!shader.has_colors) {
      for (int i = 0; i < count; ++i) levels_[i].w = floats(255);
    }
    if (cutoff) apply_cutoff(*cutoff, count);
    if (shader.lit) {
      apply_lights(shader, count, tint_mask);
      encode(count, tint_mask, colors);
      return;
    }
    if (!shader.has_levels()) {
      for (int i = 0; i < count; ++i) levels_[i] = with_w(thrice(floats(255)), levels_[i].w);
    }
    for (int i = 0; i < count; ++i) {
      colors[i] = pack_levels(product(levels_[i], tints_[i & tint_mask]));
    }
  }

  static HWY_INLINE bool are_white(std::span<const Vec4s> tints) {
    Floats least = floats(1);
    for (const Vec4s& tint : tints) least = hn::Min(least, hn::Min(smallest(xyz(tint)), tint.w));
    return all(where(least == floats(1)));
  }

  HWY_INLINE void apply_texels(const Shader& shader, int count, const PixelBatch<Ints>& texels) {
    for (int i = 0; i < count; ++i) {
      Vec4s levels = unpack_levels(texels[i]);
      if (shader.has_colors) levels = product(levels_[i] * floats(1.0F / 255), levels);
      levels_[i] = levels;
    }
  }

  HWY_INLINE void apply_cutoff(float cutoff, int count) {
    for (int i = 0; i < count; ++i) {
      const auto is_kept = to_floats(round_to_ints(levels_[i].w)) >= floats(cutoff * 255);
      levels_[i].w = hn::IfThenElseZero(is_kept, floats(255));
    }
  }

  /// Leaves the radiance in `channels_`.
  HWY_INLINE void apply_lights(const Shader& shader, int count, int tint_mask) {
    const Material& material = *shader.material;
    const bool adds_light = material.specular > 0 || material.emissive != glm::vec3(0);
    if (shader.has_emissive_texture) {
      sample_texture((*shader.maps)[MapSlot::emissive], emissive_points_, count, texels_);
    }
    for (int i = 0; i < count; ++i) roots_[i] = hn::Sqrt(dot(normals_[i], normals_[i]));
    for (int i = 0; i < count; ++i) normals_[i] = normals_[i] * (floats(1) / roots_[i]);
    for (int i = 0; i < count; ++i) {
      const LampLight light = light_at<true>(frame_, material, normals_[i], positions_[i]);
      Vec3s radiance = product(xyz(tints_[i & tint_mask]), light.diffuse);
      if (shader.has_levels()) radiance = product(radiance, decoded(levels_[i]));
      if (adds_light) {
        Vec3s emitted = broadcast(material.emissive);
        if (shader.has_emissive_texture) {
          emitted = product(emitted, decoded(unpack_levels(texels_[i])));
        }
        radiance = radiance + (light.specular + emitted);
      }
      channels_[3 * i] = radiance.x;
      channels_[3 * i + 1] = radiance.y;
      channels_[3 * i + 2] = radiance.z;
    }
  }

  HWY_INLINE void encode(int count, int tint_mask, PixelBatch<Ints>& colors) {
    for (int k = 0; k < 3 * count; ++k) {
      channels_[k] = clamp(channels_[k], 0, 1);
      roots_[k] = hn::Sqrt(channels_[k]);
    }
    for (int k = 0; k < 3 * count; ++k) channels_[k] = encode_srgb(channels_[k], roots_[k]);
    for (int i = 0; i < count; ++i) {
      colors[i] = pack_levels({channels_[3 * i], channels_[3 * i + 1], channels_[3 * i + 2],
                               levels_[i].w * tints_[i & tint_mask].w});
    }
  }

  const Frame& frame_;
  const float* records_;

  // By vector of the batch.
  PixelBatch<Ints> shaders_, blue_alpha_;

  // By item.
  int items_ = 0;
  int alike_items_ = 0;
  PixelBatch<std::uint8_t> vectors_;
  PixelBatch<Floats> x_, y_;
  PixelBatch<Perspective> at_;
  PixelBatch<Vec4s> tints_;   ///< The draw's colour, from 0 to 1.
  PixelBatch<Vec4s> levels_;  ///< The mesh's colour times the texture's, from 0 to 255.
  PixelBatch<Vec3s> normals_, positions_;
  PixelBatch<TexturePoint> texture_points_, emissive_points_;
  PixelBatch<Ints> texels_, results_;
  std::array<Floats, 3 * kBatchSize> channels_, roots_;
};

}  // namespace pinhole::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
