#include "raster/scalar_shading.hpp"

#include <algorithm>
#include <bit>

#include "image/mipmaps.hpp"
#include "pipeline/projection-inl.h"
#include "raster/shade/srgb-inl.h"

namespace pinhole::test {
namespace {

float at_least(float value, float low) {
  return value > low ? value : low;
}
float clamp(float value, float high) {
  return std::min(at_least(value, 0), high);
}
float dot(const glm::vec3& a, const glm::vec3& b) {
  return a.x * b.x + a.y * b.y + a.z * b.z;
}
glm::vec3 normalize(const glm::vec3& vector) {
  return vector * (1 / std::sqrt(dot(vector, vector)));
}
glm::vec3 as_vector(const std::array<float, 3>& values) {
  return {values[0], values[1], values[2]};
}
glm::vec3 decoded(const glm::vec4& levels) {
  using HWY_NAMESPACE::decode_srgb;
  const glm::vec4 encoded = levels * (1.0F / 255);
  return {decode_srgb(encoded.r), decode_srgb(encoded.g), decode_srgb(encoded.b)};
}
float encoded(float light) {
  const float linear = clamp(light, 1);
  return linear < 0.0031308F
             ? linear * (12.92F * 255)
             : HWY_NAMESPACE::polynomial(HWY_NAMESPACE::kEncodeSrgb, std::sqrt(linear));
}

struct Varying {
  glm::vec4 value, per_x, per_y;
};

/// `at_corner(k)` gives the value at a corner of the whole triangle.
template <class AtCorner>
Varying interpolate(const ProjectedTriangle& triangle, glm::vec2 center,
                    const AtCorner& at_corner) {
  std::array<glm::vec4, 3> values{};
  for (int k = 0; k < 3; ++k) {
    const auto& weights = triangle.weights[k];
    values[k] = at_corner(0) * weights[0] + at_corner(1) * weights[1] + at_corner(2) * weights[2];
  }
  const float second = triangle.ndc[1].w * (1 / triangle.ndc[0].w);
  const float third = triangle.ndc[2].w * (1 / triangle.ndc[0].w);
  const glm::vec2 weight = triangle.slopes(second - 1, third - 1);
  const glm::vec2 step = center - triangle.anchor;
  const float inverse = 1 / (1 + (weight.x * step.x + weight.y * step.y));

  Varying varying{};
  for (int c = 0; c < 4; ++c) {
    const glm::vec2 slopes = triangle.slopes((values[1][c] - values[0][c]) * second,
                                             (values[2][c] - values[0][c]) * third);
    const float change = slopes.x * (step.x * inverse) + slopes.y * (step.y * inverse);
    varying.value[c] = values[0][c] + change;
    varying.per_x[c] = (slopes.x - change * weight.x) * inverse;
    varying.per_y[c] = (slopes.y - change * weight.y) * inverse;
  }
  return varying;
}

glm::ivec4 mix(const glm::ivec4& from, const glm::ivec4& to, int weight) {
  return (from * (256 - weight) + to * weight + 128) / 256;
}

/// In 1/256 texel from the first texel's centre, plus one whole side so that it is not negative.
int texel_position(float coordinate, int side, Wrap mode, bool nearest) {
  if (mode == Wrap::repeat) coordinate -= std::floor(coordinate);
  if (mode == Wrap::mirror) {
    coordinate = 1 - std::abs(coordinate - std::floor(coordinate / 2) * 2 - 1);
  }
  const auto position =
      static_cast<int>(std::lrint(clamp(coordinate, 1) * static_cast<float>(side * 256)));
  if (nearest) return std::min(position / 256, side - 1) * 256;
  return mode == Wrap::repeat ? position - 128 + side * 256
                              : std::clamp(position - 128, 0, (side - 1) * 256);
}

glm::vec4 sample(const TextureMap& map, const Varying& uv) {
  const Mipmaps& mipmaps = mipmaps_of(*map.texture, Encoding::as_stored);
  const auto& levels = mipmaps.levels();
  const glm::vec2 size(levels[0].width, levels[0].height);
  const glm::vec2 along_x = glm::vec2(uv.per_x) * size;
  const glm::vec2 along_y = glm::vec2(uv.per_y) * size;
  const float squared = std::max(at_least(along_x.x * along_x.x + along_x.y * along_x.y, 1),
                                 at_least(along_y.x * along_y.x + along_y.y * along_y.y, 1));
  int detail = (std::bit_cast<int>(squared) - std::bit_cast<int>(1.0F)) >> 16;
  const bool nearest = (detail > 0 ? map.minify : map.magnify) == Filter::nearest;
  if (map.mip == MipFilter::nearest) detail = (detail + 128) / 256 * 256;
  detail =
      map.mip == MipFilter::none ? 0 : std::min(detail, static_cast<int>(levels.size() - 1) * 256);

  const auto from_level = [&](int level) {
    const Size side = levels[level];
    const int x = texel_position(uv.value.x, side.width, map.wrap_u, nearest);
    const int y = texel_position(uv.value.y, side.height, map.wrap_v, nearest);
    const auto texel = [&](int right, int down) {
      const int row = (y / 256 + down) % side.height;
      const int place = row * (side.width + 2) + (x / 256 + right) % side.width + 1;
      return glm::ivec4(as_levels(mipmaps.columns()[mipmaps.first_columns()[level] + place].lower));
    };
    return mix(mix(texel(0, 0), texel(0, 1), y % 256), mix(texel(1, 0), texel(1, 1), y % 256),
               x % 256);
  };
  return mix(from_level(detail / 256), from_level((detail + 255) / 256), detail % 256);
}

float highlight(float cosine, float shininess) {
  float base = 1 - (1 - cosine) / (1 + cosine) * (shininess / 32);
  if (!(base > 0.75F)) return 0;
  for (int squaring = 0; squaring < 6; ++squaring) base *= base;
  return base;
}

class ScalarShader {
 public:
  ScalarShader(const Frame& frame, const ProjectedTriangle& triangle, glm::vec2 center)
      : frame_(frame),
        triangle_(triangle),
        center_(center),
        state_(frame.states[triangle.draw]),
        faces_(frame.face_sources[frame.sources[triangle.draw].faces]),
        shader_(frame.shaders[faces_.shader]),
        packet_(triangle.place / kPacketSize),
        lane_(triangle.place % kPacketSize) {}

  Rgba8 shade() const {
    if (faces_.shader == kFlatShader) return std::bit_cast<Rgba8>(state_.color[0]);
    glm::vec4 levels(255);
    if (shader_.has_colors) {
      levels = interpolate(triangle_, center_, [&](int k) {
                 return as_levels(faces_.colors[packet_].corners[k][0][lane_]);
               }).value;
      for (int c = 0; c < 4; ++c) levels[c] = clamp(levels[c], 255);
    }
    if (shader_.has_texture) {
      const glm::vec4 from_texture = texel(*material().map(MapSlot::color), faces_.uvs[0]);
      levels = shader_.has_colors ? levels * (1.0F / 255) * from_texture : from_texture;
    }
    if (const std::optional<float> cutoff = material().alpha_cutoff) {
      levels.a = std::rint(levels.a) >= *cutoff * 255 ? 255 : 0;
    }

    const auto& wide = state_.color;
    const glm::vec4 color =
        glm::vec4(wide[0] & 0xFFFF, wide[0] >> 16, wide[1] & 0xFFFF, wide[1] >> 16) *
        (1.0F / 65535);
    if (!shader_.lit) return as_rgba8(rounded(levels * color));
    const glm::vec3 light = radiance(color, levels);
    return as_rgba8(
        rounded({encoded(light.r), encoded(light.g), encoded(light.b), levels.a * color.a}));
  }

 private:
  const Material& material() const { return *shader_.material; }

  glm::vec4 texel(const TextureMap& map, const UvPacket* uvs) const {
    return sample(map, interpolate(triangle_, center_, [&](int k) {
                    const auto& rows = uvs[packet_].corners[k];
                    const glm::mat3x2& m = map.texture_from_uv;
                    return glm::vec4(m[0] * rows[0][lane_] + m[1] * rows[1][lane_] + m[2], 0, 0);
                  }));
  }

  glm::vec3 normal() const {
    const glm::vec4 u = triangle_.ndc[1] - triangle_.ndc[0];
    const glm::vec4 v = triangle_.ndc[2] - triangle_.ndc[0];
    const float sign = (u.x * v.y < u.y * v.x ? 1.0F : -1.0F) * frame_.clockwise_normal_sign;
    const auto at_corner = [&](int k) {
      const auto& rows = faces_.normals[packet_].corners[k];
      const glm::vec3 stored = glm::vec3(rows[0][lane_], rows[1][lane_], rows[2][lane_]) * sign;
      glm::vec4 turned(0);
      for (int c = 0; c < 3; ++c) turned[c] = dot(as_vector(state_.normal_rows[c]), stored);
      return turned;
    };
    return normalize(faces_.lit_once ? at_corner(0)
                                     : interpolate(triangle_, center_, at_corner).value);
  }

  glm::vec3 position() const {
    return interpolate(triangle_, center_,
                       [&](int k) {
                         const auto& rows = faces_.clusters->positions[packet_].corners[k];
                         glm::vec4 moved(0);
                         for (int c = 0; c < 3; ++c) {
                           moved[c] =
                               HWY_NAMESPACE::apply_row(state_.position_rows[c], rows[0][lane_],
                                                        rows[1][lane_], rows[2][lane_]);
                         }
                         return moved;
                       })
        .value;
  }

  glm::vec3 radiance(const glm::vec3& color, const glm::vec4& levels) const {
    const glm::vec3 n = normal();
    const glm::vec3 p = position();
    const glm::vec3 to_viewer = frame_.has_eye ? normalize(-p) : glm::vec3(0, 0, 1);
    glm::vec3 diffuse = frame_.list->lighting.ambient;
    glm::vec3 specular(0);
    for (const Lamp& lamp : frame_.lights.lamps) {
      const glm::vec3 to_lamp = lamp.is_positional ? normalize(lamp.vector - p) : lamp.vector;
      const glm::vec3 arriving = lamp.radiance * at_least(dot(n, to_lamp), 0);
      diffuse += arriving;
      const float cosine = clamp(dot(n, normalize(to_lamp + to_viewer)), 1);
      specular += arriving * (highlight(cosine, material().shininess) * material().specular);
    }
    glm::vec3 reflected = color * diffuse;
    if (shader_.has_colors || shader_.has_texture) reflected *= decoded(levels);
    glm::vec3 emitted = material().emissive;
    if (shader_.has_emissive_texture) {
      emitted *= decoded(texel(*material().map(MapSlot::emissive), faces_.uvs[1]));
    }
    return reflected + (specular + emitted);
  }

  const Frame& frame_;
  const ProjectedTriangle& triangle_;
  glm::vec2 center_;
  const DrawState& state_;
  const FaceSource& faces_;
  const Shader& shader_;
  std::size_t packet_;
  std::size_t lane_;
};

}  // namespace

Rgba8 shade_scalar(const Frame& frame, const ProjectedTriangle& triangle, glm::vec2 center) {
  return ScalarShader(frame, triangle, center).shade();
}

}  // namespace pinhole::test
