// Shading: from records and pixel centres to colours, once a pixel and primitive. Each step runs
// over a whole batch of vectors before the next starts, which keeps loops free of long waits.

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
    const Vec4s identity = broadcast_vec4(records_ + record);
    const ShaderIndex shader = shader_of(records_, record);
    if (shader == kFlatShader) {
      for (int i = 0; i < pixels.count; ++i) colors[i] = bits_of(identity.z);
    } else {
      run(frame_.shaders[shader], pixels,
          WholeBatch{unpack_wide_color(bits_of(identity.z), bits_of(identity.w)),
                     {records_ + record},
                     colors,
                     pixels.count});
    }
  }

  /// A record for each pixel. The shaders among them take turns, from the highest down. Linear
  /// ones are left out.
  HWY_NOINLINE void shade(const Pixels& pixels, const PixelBatch<Lanes<RecordId>>& records,
                          PixelBatch<Ints>& colors) {
    const int count = pixels.count;
    Ints waiting = ints(kFlatShader);
    for (int i = 0; i < count; ++i) {
      const RecordId first = records[i][0];
      const Vec4s identity = all(records[i].get() == ints(first))
                                 ? broadcast_vec4(records_ + first)
                                 : gather_vec4s(records_, records[i].values.data());
      shaders_[i] = bits_of(identity.y);
      colors[i] = bits_of(identity.z);
      blue_alpha_[i] = bits_of(identity.w);
      waiting = hn::Max(waiting, shaders_[i]);
    }
    while (any(waiting > ints(kFlatShader))) {
      SomeLanes lanes{hn::MaxOfLanes(kInts, waiting), *this, records, colors};
      waiting = ints(kFlatShader);
      for (int i = 0; i < count; ++i) {
        lanes.vectors[lanes.count] = static_cast<std::uint8_t>(i);
        lanes.count += any(shaders_[i] == lanes.shader) ? 1 : 0;
        waiting = hn::Max(waiting, hn::IfThenElseZero(shaders_[i] < lanes.shader, shaders_[i]));
      }
      const Shader& shader = frame_.shaders[hn::GetLane(lanes.shader)];
      if (!shader.is_linear) run(shader, pixels, lanes);
    }
  }

  /// Those of the last batch that had a record for each pixel.
  HWY_INLINE const PixelBatch<Ints>& shaders() const { return shaders_; }

 private:
  // The two kinds of work that a shader is run on. Item k is vector `vector(k)` of the batch.

  struct WholeBatch {
    Vec4s draw_color;
    SameRecord same;
    PixelBatch<Ints>& colors;
    int count;

    HWY_INLINE int vector(int item) const { return item; }
    HWY_INLINE SameRecord record(int /*item*/) const { return same; }
    HWY_INLINE Vec4s color(int /*item*/) const { return draw_color; }
    HWY_INLINE void put(int item, Ints result) const { colors[item] = result; }
  };

  /// The lanes that have one shader. The others are shaded from whatever lies where that shader's
  /// varyings would, and dropped. Until a lane is done, `colors` holds its red and green.
  struct SomeLanes {
    Ints shader;
    const BatchShader& batch;
    const PixelBatch<Lanes<RecordId>>& records;
    PixelBatch<Ints>& colors;
    int count = 0;
    PixelBatch<std::uint8_t> vectors = {};

    HWY_INLINE int vector(int item) const { return vectors[item]; }
    HWY_INLINE EachRecord record(int item) const {
      return {batch.records_, records[vectors[item]].values.data()};
    }
    HWY_INLINE Vec4s color(int item) const {
      return unpack_wide_color(colors[vectors[item]], batch.blue_alpha_[vectors[item]]);
    }
    HWY_INLINE void put(int item, Ints result) const {
      colors[vectors[item]] =
          select(batch.shaders_[vectors[item]] == shader, result, colors[vectors[item]]);
    }
  };

  /// The shader is a copy, so that the compiler knows that its flags hold for a whole loop.
  template <class Work>
  HWY_NOINLINE void run(const Shader shader, const Pixels& pixels, const Work work) {
    interpolate(shader, pixels, work);
    if (shader.has_texture) apply_texture(shader, work.count);
    if (shader.has_emissive_texture) {
      sample_texture((*shader.maps)[MapSlot::emissive], emissive_points_, work.count, texels_);
    }
    if (shader.lit) apply_lights(shader, work);
    finish(shader, work);
  }

  template <class Work>
  HWY_INLINE void interpolate(const Shader& shader, const Pixels& pixels, const Work& work) {
    const RecordLayout layout(shader);
    for (int i = 0; i < work.count; ++i) {
      const SpanOrigin place = pixels.places[work.vector(i)];
      const Interpolator at(work.record(i), floats(place.x) + pixels.center_x,
                            floats(place.y) + pixels.center_y);
      if (shader.lit) normals_[i] = xyz(at.value(layout.normal));
      if (shader.has_colors) {
        const Vec4s levels = at.value(layout.color);
        levels_[i] = {clamp(levels.x, 0, 255), clamp(levels.y, 0, 255), clamp(levels.z, 0, 255),
                      clamp(levels.w, 0, 255)};
      }
      if (shader.has_uvs) {
        const Varying uvs = at.varying(layout.uv);
        if (shader.has_texture) uvs.store_first_pair(texture_points_[i]);
        if (shader.has_emissive_texture) uvs.store_second_pair(emissive_points_[i]);
      }
      if (shader.has_positions) positions_[i] = xyz(at.value(layout.position));
    }
  }

  HWY_INLINE void apply_texture(const Shader& shader, int count) {
    sample_texture((*shader.maps)[MapSlot::color], texture_points_, count, texels_);
    for (int i = 0; i < count; ++i) {
      Vec4s levels = unpack_levels(texels_[i]);
      if (shader.has_colors) levels = product(levels_[i] * floats(1.0F / 255), levels);
      levels_[i] = levels;
    }
  }

  template <class Work>
  HWY_INLINE void apply_lights(const Shader& shader, const Work& work) {
    const Material& material = *shader.material;
    const bool adds_light = material.specular > 0 || material.emissive != glm::vec3(0);
    for (int i = 0; i < work.count; ++i) normals_[i] = normalize(normals_[i]);
    for (int i = 0; i < work.count; ++i) {
      const LampLight light = light_at<true>(frame_, material, normals_[i], positions_[i]);
      Vec3s radiance = product(xyz(work.color(i)), light.diffuse);
      if (shader.has_levels()) radiance = product(radiance, decoded(levels_[i]));
      if (adds_light) {
        Vec3s emitted = broadcast(material.emissive);
        if (shader.has_emissive_texture) {
          emitted = product(emitted, decoded(unpack_levels(texels_[i])));
        }
        radiance = radiance + (light.specular + emitted);
      }
      radiance_[i] = radiance;
    }
  }

  template <class Work>
  HWY_INLINE void finish(const Shader& shader, const Work& work) {
    const std::optional<float> cutoff = shader.material->alpha_cutoff;
    for (int i = 0; i < work.count; ++i) {
      Vec4s levels = shader.has_levels()
                         ? levels_[i]
                         : Vec4s{floats(255), floats(255), floats(255), floats(255)};
      if (cutoff) {
        const auto is_kept = to_floats(round_to_ints(levels.w)) >= floats(*cutoff * 255);
        levels.w = hn::IfThenElseZero(is_kept, floats(255));
      }
      levels = product(levels, work.color(i));
      if (shader.lit) levels = encoded(radiance_[i], levels.w);
      work.put(i, pack_levels(levels));
    }
  }

  const Frame& frame_;
  const float* records_;
  PixelBatch<Ints> shaders_, blue_alpha_;
  PixelBatch<Vec3s> normals_, positions_, radiance_;
  PixelBatch<Vec4s> levels_;  ///< The mesh's colour times the texture's, from 0 to 255.
  PixelBatch<TexturePoint> texture_points_, emissive_points_;

  PixelBatch<Ints> texels_;
};

}  // namespace pinhole::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
