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
  HWY_INLINE void shade(const Pixels& pixels, RecordId record, PixelBatch<Ints>& colors) {
    const ShaderIndex index = shader_of(records_, record);
    if (index != kFlatShader)
      return shade_all(frame_.shaders[index], pixels, records_ + record, colors);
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
  /// The draw's colour, which multiplies the mesh's and the texture's.
  enum class Tint : std::uint8_t { white, shared, each };

  /// Whether a pixel's colour is just the mesh's, or just the texture's.
  static HWY_INLINE bool is_bare(const Shader& shader, Tint tint) {
    return tint == Tint::white && !shader.lit && shader.has_colors != shader.has_texture &&
           !shader.material->alpha_cutoff;
  }

  HWY_INLINE Tint share_tint(const float* record) {
    const Vec4s identity = broadcast_vec4(record);
    tints_[0] = unpack_wide_color(bits_of(identity.z), bits_of(identity.w));
    return all((bits_of(identity.z) & bits_of(identity.w)) == ints(~0)) ? Tint::white
                                                                        : Tint::shared;
  }

  /// Nothing else reaches the record, so the compiler may read it once for a whole loop.
  HWY_NOINLINE void shade_all(const Shader& shader, const Pixels& HWY_RESTRICT pixels,
                              const float* HWY_RESTRICT record, PixelBatch<Ints>& colors) {
    const Tint tint = share_tint(record);
    interpolate(
        shader, 0, pixels.count, [record](int /*item*/) HWY_ATTR { return SameRecord{record}; },
        pixels, is_bare(shader, tint), colors);
    color(shader, pixels.count, tint, colors);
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
    const ItemPlaces places{*this};
    const Tint tint = read_tints(index, records, colors);
    interpolate(
        shader, 0, alike_items_,
        [&](int item) HWY_ATTR { return SameRecord{words + records[vectors_[item]][0]}; }, places,
        is_bare(shader, tint), results_);
    interpolate(
        shader, alike_items_, count,
        [&](int item) HWY_ATTR {
          return EachRecord{words, records[vectors_[item]].values.data()};
        },
        places, is_bare(shader, tint), results_);
    if (shader.has_texture) coarsen_others(shader, MapSlot::color, index, texture_points_);
    if (shader.has_emissive_texture) {
      coarsen_others(shader, MapSlot::emissive, index, emissive_points_);
    }
    color(shader, count, tint, results_);
    for (int item = 0; item < count; ++item) {
      const int i = vectors_[item];
      colors[i] = select(shaders_[i] == index, results_[item], colors[i]);
    }
  }

  /// Keeps the lanes of other shaders from asking for a level that has not been made.
  HWY_NOINLINE void coarsen_others(const Shader& shader, MapSlot slot, Ints index,
                                   PixelBatch<TexturePoint>& points) const {
    if ((*shader.maps)[slot].mipmaps->finest_made(Mipmaps::Layout::columns) == 0) return;
    for (int item = alike_items_; item < items_; ++item) {
      const Mask own = shaders_[vectors_[item]] == index;
      for (Slopes* const slopes : {&points[item].u_slopes, &points[item].v_slopes}) {
        slopes->per_x = select(own, slopes->per_x, floats(1));
      }
    }
  }

  HWY_INLINE Tint read_tints(Ints shader, const PixelBatch<Lanes<RecordId>>& records,
                             const PixelBatch<Ints>& red_green) {
    const std::span<const std::uint8_t> vectors(vectors_.data(), items_);
    const auto lane =
        static_cast<int>(hn::FindKnownFirstTrue(kInts, shaders_[vectors[0]] == shader));
    const float* const record = records_ + records[vectors[0]][lane];
    const Vec4s first = broadcast_vec4(record);
    Ints differences = ints(0);
    for (const int i : vectors) {
      differences = differences | hn::IfThenElseZero(shaders_[i] == shader,
                                                     (red_green[i] ^ bits_of(first.z)) |
                                                         (blue_alpha_[i] ^ bits_of(first.w)));
    }
    if (all(differences == ints(0))) return share_tint(record);
    for (std::size_t item = 0; item < vectors.size(); ++item) {
      tints_[item] = unpack_wide_color(red_green[vectors[item]], blue_alpha_[vectors[item]]);
    }
    return Tint::each;
  }

  struct ItemPlaces {
    const BatchShader& batch;

    HWY_INLINE Floats x(int item) const { return batch.x_[item]; }
    HWY_INLINE Floats y(int item) const { return batch.y_[item]; }
  };

  /// Bare colours of the mesh go straight to `colors`.
  template <class RecordOf, class Places>
  HWY_INLINE void interpolate(const Shader& shader, int first, int end, const RecordOf& record_of,
                              const Places& places, bool bare, PixelBatch<Ints>& colors) {
    const RecordLayout layout(shader);
    for (int i = first; i < end; ++i) {
      at_[i].set(record_of(i)[RecordLayout::kAnchor], places.x(i), places.y(i));
    }
    const auto read_vec3s = [&](int vec4, PixelBatch<Vec3s>& values) HWY_ATTR {
      for (int i = first; i < end; ++i) values[i] = xyz(at_[i].value(record_of(i), vec4));
    };
    if (shader.lit) read_vec3s(layout.normal, normals_);
    if (shader.has_positions) read_vec3s(layout.position, positions_);
    const auto levels = [&](int i) HWY_ATTR {
      const Vec4s value = at_[i].value(record_of(i), layout.color);
      return with_w(clamp(xyz(value), 0, 255), clamp(value.w, 0, 255));
    };
    if (shader.has_colors && bare) {
      for (int i = first; i < end; ++i) colors[i] = pack_levels(levels(i));
    } else if (shader.has_colors) {
      for (int i = first; i < end; ++i) levels_[i] = levels(i);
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

  /// From the varyings and the tints to RGBA8 words. The shader is a copy, so that the compiler
  /// knows that its flags hold for a whole loop.
  HWY_NOINLINE void color(const Shader shader, int count, Tint tint, PixelBatch<Ints>& colors) {
    if (shader.has_texture) {
      sample_texture((*shader.maps)[MapSlot::color], texture_points_, count, colors);
    }
    if (is_bare(shader, tint)) return;
    const std::optional<float> cutoff = shader.material->alpha_cutoff;
    const int tint_mask = tint == Tint::each ? ~0 : 0;
    if (shader.has_texture) {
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
    if (shader.has_emissive_texture) {
      sample_texture((*shader.maps)[MapSlot::emissive], emissive_points_, count, texels_);
    }
    for (int i = 0; i < count; ++i) roots_[i] = hn::Sqrt(dot(normals_[i], normals_[i]));
    for (int i = 0; i < count; ++i) normals_[i] = normals_[i] * (floats(1) / roots_[i]);
    const auto put = [&](int i, const Vec3s& radiance) HWY_ATTR {
      channels_[3 * i] = radiance.x;
      channels_[3 * i + 1] = radiance.y;
      channels_[3 * i + 2] = radiance.z;
    };
    const auto get = [&](int i) HWY_ATTR {
      return Vec3s{channels_[3 * i], channels_[3 * i + 1], channels_[3 * i + 2]};
    };
    if (shader.has_positions) {
      for (int i = 0; i < count; ++i) {
        const LampLight light =
            light_at<LightTerms::shadows>(frame_, material, normals_[i], positions_[i]);
        put(i, product(xyz(tints_[i & tint_mask]), light.diffuse));
        highlights_[i] = {light.specular.x, light.specular.y, light.specular.z};
      }
    } else {
      for (int i = 0; i < count; ++i) {
        const LampLight light =
            light_at<LightTerms::directions>(frame_, material, normals_[i], normals_[i]);
        put(i, product(xyz(tints_[i & tint_mask]), light.diffuse));
      }
    }
    if (shader.has_levels()) {
      for (int i = 0; i < count; ++i) put(i, product(get(i), decoded(levels_[i])));
    }
    if (material.specular <= 0 && material.emissive == glm::vec3(0)) return;
    for (int i = 0; i < count; ++i) {
      Vec3s added = broadcast(material.emissive);
      if (shader.has_emissive_texture) added = product(added, decoded(unpack_levels(texels_[i])));
      if (shader.has_positions) added = highlights_[i] + added;
      put(i, get(i) + added);
    }
  }

  HWY_INLINE void encode(int count, int tint_mask, PixelBatch<Ints>& colors) {
    // Roots are taken a few steps ahead of their polynomials, which use other units meanwhile.
    constexpr int kAhead = 6;
    for (int k = -kAhead; k < 3 * count; ++k) {
      if (const int ahead = k + kAhead; ahead < 3 * count) {
        channels_[ahead] = clamp(channels_[ahead], 0, 1);
        roots_[ahead] = hn::Sqrt(channels_[ahead]);
      }
      if (k >= 0) channels_[k] = encode_srgb(channels_[k], roots_[k]);
    }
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
  PixelBatch<Vec3s> normals_, positions_, highlights_;
  PixelBatch<TexturePoint> texture_points_, emissive_points_;
  PixelBatch<Ints> texels_, results_;
  std::array<Floats, 3 * kBatchSize> channels_, roots_;
};

}  // namespace pinhole::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
