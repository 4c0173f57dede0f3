// Shading: from records and pixel centres to colours, once a pixel and primitive. Each step runs
// over a whole batch before the next starts, which keeps loops short and free of long waits.

#if defined(PINHOLE_RASTER_SHADE_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef PINHOLE_RASTER_SHADE_INL_H
#undef PINHOLE_RASTER_SHADE_INL_H
#else
#define PINHOLE_RASTER_SHADE_INL_H
#endif

#include "raster/light-inl.h"
#include "raster/records-inl.h"
#include "raster/srgb-inl.h"
#include "raster/texture-inl.h"

HWY_BEFORE_NAMESPACE();
namespace pinhole::HWY_NAMESPACE {

/// A vector of neighbouring pixels, each with one record to shade there.
struct Fragments {
  Lanes<RecordId> records;
  Ints colors;  ///< The result, as RGBA8 words.
  float x, y;   ///< The first pixel's corner in the tile.
};

constexpr int kBatchSize = 512 / kLanes;

/// Reads the quads of a vector of records. Inside a large primitive all lanes have the same one.
class RecordReader {
 public:
  HWY_INLINE RecordReader(const Quad* records, const Lanes<RecordId>& ids)
      : records_(records), ids_(ids), uniform_(all(ids.get() == ints(ids[0]))) {}

  HWY_INLINE Quads operator[](int quad) const {
    const Quad* first = records_ + quad * kLanes;
    return uniform_ ? broadcast_quad(first + ids_[0]) : gather_quads(first, ids_.values.data());
  }

 private:
  const Quad* records_;
  const Lanes<RecordId>& ids_;
  bool uniform_;
};

/// The inverse of VaryingWriter, at a vector of pixel centres.
class Interpolator {
 public:
  HWY_INLINE Interpolator(const RecordReader& record, Floats x, Floats y) : record_(record) {
    const Quads anchor = record[RecordLayout::kAnchor];
    dx_ = x - anchor.x;
    dy_ = y - anchor.y;
    weight_ = {anchor.z, anchor.w};
    inverse_weight_ = floats(1) / (floats(1) + (weight_.per_x * dx_ + weight_.per_y * dy_));
    dx_ = dx_ * inverse_weight_;
    dy_ = dy_ * inverse_weight_;
  }

  HWY_INLINE Quads value(int quad) const {
    return record_[quad] + (record_[quad + 1] * dx_ + record_[quad + 2] * dy_);
  }

  /// The two pairs of texture coordinates, with their slopes by the quotient rule.
  HWY_INLINE void texture_points(int quad, TexturePoint* first, TexturePoint* second) const {
    const Quads per_x = record_[quad + 1];
    const Quads per_y = record_[quad + 2];
    const Quads change = per_x * dx_ + per_y * dy_;
    const Quads at = record_[quad] + change;
    const Quads along_x = (per_x - change * weight_.per_x) * inverse_weight_;
    const Quads along_y = (per_y - change * weight_.per_y) * inverse_weight_;
    if (first != nullptr) *first = {at.x, at.y, {along_x.x, along_y.x}, {along_x.y, along_y.y}};
    if (second != nullptr) *second = {at.z, at.w, {along_x.z, along_y.z}, {along_x.w, along_y.w}};
  }

 private:
  const RecordReader& record_;
  Floats dx_, dy_, inverse_weight_;
  Slopes weight_;
};

class BatchShader {
 public:
  /// `center_x` and `center_y` lead from the first pixel's corner to each lane's pixel centre.
  HWY_INLINE BatchShader(const Frame& frame, const Tile& tile, Floats center_x, Floats center_y)
      : frame_(frame), records_(tile.records.data()), center_x_(center_x), center_y_(center_y) {}

  /// Takes at most kBatchSize.
  HWY_NOINLINE void shade(std::span<Fragments> batch) {
    int waiting = 0;
    for (Fragments& fragments : batch) {
      const Quads identity = RecordReader(records_, fragments.records)[RecordLayout::kIdentity];
      fragments.colors = bits_of(identity.z);
      waiting_[waiting] = {bits_of(identity.y), bits_of(identity.w), &fragments};
      waiting += any(bits_of(identity.y) > ints(kFlatShader)) ? 1 : 0;
    }
    while (waiting > 0) {
      const auto index =
          static_cast<ShaderIndex>(hn::GetLane(hn::MaxOfLanes(kInts, waiting_[0].shaders)));
      const Shader& shader = frame_.shaders[index];
      waiting = take_lanes_of(index, waiting);
      interpolate(shader);
      if (shader.has_uvs()) apply_textures(shader);
      if (shader.lit) apply_lights(shader);
      finish(shader);
    }
  }

 private:
  /// Fragments with lanes that still need a shader other than the flat one.
  struct Waiting {
    Ints shaders;
    Ints blue_alpha;
    Fragments* fragments;
  };

  /// Fragments on their way through one shader.
  struct Work {
    Lanes<RecordId> records;
    Ints blue_alpha;
    Quads levels;  ///< The mesh's colour times the texture's, from 0 to 255.
    Vectors normal;
    Vectors position;
    Vectors emissive;
    Vectors radiance;
    Mask lanes;
    Fragments* fragments;
  };

  HWY_INLINE std::span<Work> work() { return {work_.data(), static_cast<std::size_t>(working_)}; }

  /// Moves the lanes that have one shader to `work_`. Returns how many fragments still wait.
  HWY_INLINE int take_lanes_of(ShaderIndex shader, int waiting) {
    working_ = 0;
    int still_waiting = 0;
    for (int i = 0; i < waiting; ++i) {
      Waiting item = waiting_[i];
      const Mask lanes = item.shaders == ints(static_cast<std::int32_t>(shader));
      if (any(lanes)) {
        // The other lanes get a record of the same layout, and their results are dropped.
        const Lanes<RecordId>& records = item.fragments->records;
        Work& added = work_[working_++];
        added.records.set(
            select(lanes, records.get(), ints(records[hn::FindKnownFirstTrue(kInts, lanes)])));
        added.blue_alpha = item.blue_alpha;
        added.lanes = lanes;
        added.fragments = item.fragments;
      }
      item.shaders = hn::IfThenZeroElse(lanes, item.shaders);
      if (any(item.shaders > ints(kFlatShader))) waiting_[still_waiting++] = item;
    }
    return still_waiting;
  }

  HWY_INLINE void interpolate(const Shader& shader) {
    const RecordLayout layout(shader);
    for (int i = 0; i < working_; ++i) {
      Work& item = work_[i];
      const RecordReader record(records_, item.records);
      const Interpolator at(record, floats(item.fragments->x) + center_x_,
                            floats(item.fragments->y) + center_y_);
      if (shader.lit) {
        const Quads normal = at.value(layout.normal);
        item.normal = {normal.x, normal.y, normal.z};
      }
      if (shader.has_colors) {
        const Quads levels = at.value(layout.color);
        item.levels = {clamp(levels.x, 0, 255), clamp(levels.y, 0, 255), clamp(levels.z, 0, 255),
                       clamp(levels.w, 0, 255)};
      }
      if (shader.has_uvs()) {
        at.texture_points(layout.uv, shader.texture != nullptr ? &texture_points_[i] : nullptr,
                          shader.emissive_texture != nullptr ? &emissive_points_[i] : nullptr);
      }
      if (shader.has_positions) {
        const Quads position = at.value(layout.position);
        item.position = {position.x, position.y, position.z};
      }
    }
  }

  HWY_NOINLINE void sample(const TextureMap& map,
                           const std::array<TexturePoint, kBatchSize>& points) {
    for (int i = 0; i < working_; ++i) texels_[i] = sample_texture(map, points[i]);
  }

  HWY_INLINE void apply_textures(const Shader& shader) {
    if (shader.texture != nullptr) {
      sample(*shader.texture, texture_points_);
      for (int i = 0; i < working_; ++i) {
        const Quads texel = unpack_levels(texels_[i]);
        work_[i].levels =
            shader.has_colors ? product(work_[i].levels * floats(1.0F / 255), texel) : texel;
      }
    }
    if (shader.emissive_texture != nullptr) {
      sample(*shader.emissive_texture, emissive_points_);
      for (int i = 0; i < working_; ++i) work_[i].emissive = decoded(unpack_levels(texels_[i]));
    }
  }

  HWY_INLINE void apply_lights(const Shader& shader) {
    const bool has_levels = shader.has_colors || shader.texture != nullptr;
    const bool adds_light = shader.specular > 0 || shader.emissive != std::array<float, 3>{};
    for (Work& item : work()) item.normal = normalize(item.normal);
    for (Work& item : work()) {
      const Light light =
          light_at(frame_, shader, item.normal, shader.has_positions ? item.position : item.normal);
      const Quads color = draw_color(item);
      item.radiance = product({color.x, color.y, color.z}, light.diffuse);
      if (has_levels) item.radiance = product(item.radiance, decoded(item.levels));
      if (adds_light) {
        Vectors emitted = broadcast(shader.emissive);
        if (shader.emissive_texture != nullptr) emitted = product(emitted, item.emissive);
        item.radiance = item.radiance + (light.specular + emitted);
      }
    }
  }

  HWY_INLINE void finish(const Shader& shader) {
    const bool has_levels = shader.has_colors || shader.texture != nullptr;
    for (Work& item : work()) {
      Quads levels =
          has_levels ? item.levels : Quads{floats(255), floats(255), floats(255), floats(255)};
      if (shader.cuts_alpha) {
        levels.w = hn::IfThenElseZero(
            to_floats(round_to_ints(levels.w)) >= floats(shader.alpha_cutoff * 255), floats(255));
      }
      levels = product(levels, draw_color(item));
      if (shader.lit) {
        levels = {encode_srgb(clamp(item.radiance.x, 0, 1)),
                  encode_srgb(clamp(item.radiance.y, 0, 1)),
                  encode_srgb(clamp(item.radiance.z, 0, 1)), levels.w};
      }
      item.fragments->colors = select(item.lanes, pack_levels(levels), item.fragments->colors);
    }
  }

  /// From 0 to 1. Until a lane is finished, its `colors` holds the record's red and green.
  static HWY_INLINE Quads draw_color(const Work& item) {
    const Ints red_green = item.fragments->colors;
    return Quads{to_floats(red_green & ints(0xFFFF)), to_floats(top_bits<16>(red_green)),
                 to_floats(item.blue_alpha & ints(0xFFFF)),
                 to_floats(top_bits<16>(item.blue_alpha))} *
           floats(1.0F / 65535);
  }

  static HWY_INLINE Vectors decoded(const Quads& levels) {
    const Quads encoded = levels * floats(1.0F / 255);
    return {decode_srgb(encoded.x), decode_srgb(encoded.y), decode_srgb(encoded.z)};
  }
  static HWY_INLINE Quads product(const Quads& a, const Quads& b) {
    return {a.x * b.x, a.y * b.y, a.z * b.z, a.w * b.w};
  }
  static HWY_INLINE Vectors product(const Vectors& a, const Vectors& b) {
    return {a.x * b.x, a.y * b.y, a.z * b.z};
  }

  const Frame& frame_;
  const Quad* records_;
  Floats center_x_;
  Floats center_y_;
  int working_ = 0;
  std::array<Waiting, kBatchSize> waiting_;
  std::array<Work, kBatchSize> work_;
  std::array<TexturePoint, kBatchSize> texture_points_;
  std::array<TexturePoint, kBatchSize> emissive_points_;
  std::array<Ints, kBatchSize> texels_;
};

}  // namespace pinhole::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
