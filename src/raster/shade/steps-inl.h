// The steps of one shader, from records to colours. Each runs over a whole batch of vectors before
// the next starts. They are short, and mostly end with a division or a square root, so that the
// processor can work on many vectors while it waits for one.

#if defined(PINHOLE_RASTER_SHADE_STEPS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef PINHOLE_RASTER_SHADE_STEPS_INL_H
#undef PINHOLE_RASTER_SHADE_STEPS_INL_H
#else
#define PINHOLE_RASTER_SHADE_STEPS_INL_H
#endif

#include "raster/shade/interpolate-inl.h"
#include "raster/shade/pixel_batch-inl.h"

HWY_BEFORE_NAMESPACE();
namespace pinhole::HWY_NAMESPACE {

/// Call `begin`, `interpolate` for all vectors, and `finish`, with the same `colors`. The tint is
/// the draw's colour, which multiplies the mesh's and the texture's.
class ShaderSteps {
 public:
  HWY_INLINE explicit ShaderSteps(const Frame& frame) : frame_(frame) {}

  /// With the tint of one record for all vectors.
  HWY_INLINE void begin(const Shader& shader, const float* record) {
    const Vec4s identity = broadcast_vec4(record);
    shader_ = &shader;
    tint_stride_ = 0;
    tints_[0] = unpack_wide_color(bits_of(identity.z), bits_of(identity.w));
    is_bare_ = all((bits_of(identity.z) & bits_of(identity.w)) == ints(~0)) && !shader.lit &&
               shader.has_colors != shader.has_texture && !shader.material->alpha_cutoff;
  }
  /// For each vector in turn, if their tints differ.
  HWY_INLINE void set_tint(int i, Ints red_green, Ints blue_alpha) {
    tints_[i] = unpack_wide_color(red_green, blue_alpha);
    tint_stride_ = 1;
    is_bare_ = false;
  }

  /// Vector i reads `record_of(i)` at `places.x(i)` and `places.y(i)`. With `is_opaque`, the alpha
  /// of the mesh's colours is known to be 255.
  template <class RecordOf, class Places>
  HWY_INLINE void interpolate(int first, int end, const RecordOf& record_of, const Places& places,
                              PixelBatch<Ints>& colors, bool is_opaque = false) {
    const Shader shader = *shader_;
    const RecordLayout layout(shader);
    for (int i = first; i < end; ++i) {
      at_[i].set(record_of(i)[RecordLayout::kAnchor], places.x(i), places.y(i), shader.has_uvs);
    }
    for (int k = 0; k < (shader.lit ? 1 : 0) + (shader.has_positions ? 1 : 0); ++k) {
      PixelBatch<Vec3s>& values = k == 0 ? normals_ : positions_;
      const int vec4 = k == 0 ? layout.normal : layout.position;
      for (int i = first; i < end; ++i) values[i] = xyz(at_[i].value(record_of(i), vec4));
    }
    const auto levels = [&](int i) HWY_ATTR {
      const Vec4s value = at_[i].value(record_of(i), layout.color);
      return with_w(clamp(xyz(value), 0, 255), clamp(value.w, 0, 255));
    };
    if (shader.has_colors && is_bare_ && is_opaque) {
      for (int i = first; i < end; ++i) {
        colors[i] = pack_levels(with_w(xyz(levels(i)), floats(255)));
      }
    } else if (shader.has_colors && is_bare_) {
      for (int i = first; i < end; ++i) colors[i] = pack_levels(levels(i));
    } else if (shader.has_colors) {
      for (int i = first; i < end; ++i) levels_[i] = levels(i);
    }
    for (int i = first; shader.has_texture && i < end; ++i) {
      at_[i].varying(record_of(i), layout.uv).store_first_pair(texture_points_[i]);
    }
    for (int i = first; shader.has_emissive_texture && i < end; ++i) {
      at_[i].varying(record_of(i), layout.uv).store_second_pair(emissive_points_[i]);
    }
  }

  /// Whether a texture's finest mipmaps are still unmade. Another shader's lane, whose slopes mean
  /// nothing, could then cause them to be made.
  HWY_INLINE bool lacks_finest_mipmaps() const {
    const auto lacks = [&](MapSlot slot) {
      return (*shader_->maps)[slot].mipmaps->finest_made(Mipmaps::Layout::columns) > 0;
    };
    return (shader_->has_texture && lacks(MapSlot::color)) ||
           (shader_->has_emissive_texture && lacks(MapSlot::emissive));
  }
  /// Prevents that: all of vector i but `lanes` will read the coarsest mipmap.
  HWY_INLINE void coarsen_other_lanes(int i, Mask lanes) {
    const auto coarsen = [&](TexturePoint& point) HWY_ATTR {
      point.u_slopes.per_x = select(lanes, point.u_slopes.per_x, floats(1));
      point.v_slopes.per_x = select(lanes, point.v_slopes.per_x, floats(1));
    };
    if (shader_->has_texture) coarsen(texture_points_[i]);
    if (shader_->has_emissive_texture) coarsen(emissive_points_[i]);
  }

  /// Leaves RGBA8 words in `colors`.
  HWY_NOINLINE void finish(int count, PixelBatch<Ints>& colors) {
    // A copy, so that the compiler knows that its flags hold for a whole loop.
    const Shader shader = *shader_;
    if (shader.has_texture) {
      sample_texture((*shader.maps)[MapSlot::color], texture_points_, count, colors);
    }
    if (is_bare_) return;
    if (shader.has_texture) {
      apply_texels(shader, count, colors);
    } else if (!shader.has_colors) {
      for (int i = 0; i < count; ++i) levels_[i].w = floats(255);
    }
    if (const std::optional<float> cutoff = shader.material->alpha_cutoff) {
      apply_cutoff(*cutoff, count);
    }
    if (shader.lit) {
      apply_lamps(shader, count);
      apply_material(shader, count);
      return encode(count, colors);
    }
    for (int i = 0; i < count; ++i) {
      const Vec3s levels = shader.has_levels() ? xyz(levels_[i]) : thrice(floats(255));
      colors[i] = pack_levels(product(with_w(levels, levels_[i].w), tint(i)));
    }
  }

 private:
  HWY_INLINE const Vec4s& tint(int i) const { return tints_[i * tint_stride_]; }
  HWY_INLINE Vec3s radiance(int i) const {
    return {channels_[3 * i], channels_[3 * i + 1], channels_[3 * i + 2]};
  }
  HWY_INLINE void set_radiance(int i, const Vec3s& light) {
    channels_[3 * i] = light.x;
    channels_[3 * i + 1] = light.y;
    channels_[3 * i + 2] = light.z;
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

  HWY_INLINE void apply_lamps(const Shader& shader, int count) {
    const Material& material = *shader.material;
    for (int i = 0; i < count; ++i) roots_[i] = hn::Sqrt(dot(normals_[i], normals_[i]));
    for (int i = 0; i < count; ++i) normals_[i] = normals_[i] * (floats(1) / roots_[i]);
    if (!shader.has_positions) {
      for (int i = 0; i < count; ++i) {
        const LampLight light =
            light_at<LightTerms::directions>(frame_, material, normals_[i], normals_[i]);
        set_radiance(i, product(xyz(tint(i)), light.diffuse));
      }
      return;
    }
    for (int i = 0; i < count; ++i) {
      const LampLight light =
          light_at<LightTerms::shadows>(frame_, material, normals_[i], positions_[i]);
      set_radiance(i, product(xyz(tint(i)), light.diffuse));
      highlights_[i] = {light.specular.x, light.specular.y, light.specular.z};
    }
  }

  /// The surface's own colours, and the light that does not depend on them.
  HWY_INLINE void apply_material(const Shader& shader, int count) {
    const Material& material = *shader.material;
    for (int i = 0; shader.has_levels() && i < count; ++i) {
      set_radiance(i, product(radiance(i), decoded(levels_[i])));
    }
    if (material.specular <= 0 && material.emissive == glm::vec3(0)) return;
    PixelBatch<Ints> texels;
    if (shader.has_emissive_texture) {
      sample_texture((*shader.maps)[MapSlot::emissive], emissive_points_, count, texels);
    }
    for (int i = 0; i < count; ++i) {
      Vec3s added = broadcast(material.emissive);
      if (shader.has_emissive_texture) added = product(added, decoded(unpack_levels(texels[i])));
      if (shader.has_positions) added = highlights_[i] + added;
      set_radiance(i, radiance(i) + added);
    }
  }

  HWY_INLINE void encode(int count, PixelBatch<Ints>& colors) {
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
      colors[i] = pack_levels(with_w(radiance(i), levels_[i].w * tint(i).w));
    }
  }

  const Frame& frame_;
  const Shader* shader_ = nullptr;
  bool is_bare_ = false;  ///< Whether a pixel's colour is just the mesh's, or just the texture's.
  std::ptrdiff_t tint_stride_ = 0;

  PixelBatch<Perspective> at_;
  PixelBatch<Vec4s> tints_;   ///< From 0 to 1.
  PixelBatch<Vec4s> levels_;  ///< The mesh's colour times the texture's, from 0 to 255.
  PixelBatch<Vec3s> normals_, positions_, highlights_;
  PixelBatch<TexturePoint> texture_points_, emissive_points_;
  std::array<Floats, 3 * kBatchSize> channels_, roots_;
};

}  // namespace pinhole::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
