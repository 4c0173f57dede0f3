#pragma once

#include <array>
#include <compare>
#include <cstdint>

#include "pinhole/texture.hpp"

namespace pinhole {

/// How a primitive's pixels get their colour. Draws that differ only in colour share a shader.
struct Shader {
  bool lit = false;
  bool has_colors = false;     ///< The mesh's own.
  bool has_positions = false;  ///< For highlights and for lamps that have a place.
  bool cuts_alpha = false;
  float alpha_cutoff = 0;
  float specular = 0;
  float shininess = 0;
  std::array<float, 3> emissive{};
  const TextureMap* texture = nullptr;
  const TextureMap* emissive_texture = nullptr;

  bool has_levels() const { return has_colors || texture != nullptr; }
  bool has_uvs() const { return texture != nullptr || emissive_texture != nullptr; }
  // NOLINTNEXTLINE(modernize-use-nullptr): it mistakes the 0 that an ordering is compared with.
  std::partial_ordering operator<=>(const Shader&) const = default;
};

using ShaderIndex = std::uint32_t;

/// The default Shader: one colour, with nothing to interpolate.
inline constexpr ShaderIndex kFlatShader = 0;

/// Rasterizing leaves in each sample only the number of a record, which holds what shading needs.
/// A record is a few vec4s of 32-bit words:
///
///   identity   order in the scene; shader; colour, as one RGBA8 word for the flat shader and as
///              four 16-bit channels for the others, linear if lit
///   anchor     x and y of the first corner in pixels; change of w₀ / w per pixel in x and in y
///   varyings   three vec4s each: the value at the first corner, and the change of
///              (value − that) · w₀ / w per pixel in x and in y
///
/// A flat record is its identity alone. The members are the vec4s at which a shader's varyings
/// start.
struct RecordLayout {
  static constexpr int kAnchor = 1;
  static constexpr int kMostVec4s = 14;

  explicit RecordLayout(const Shader& shader)
      : color(normal + (shader.lit ? 3 : 0)),
        uv(color + (shader.has_colors ? 3 : 0)),
        position(uv + (shader.has_uvs() ? 3 : 0)),
        vec4s(position + (shader.has_positions ? 3 : 0)) {}

  int normal = 2;
  int color;
  int uv;  ///< The texture's in x and y, the emissive texture's in z and w.
  int position;
  int vec4s;
};

}  // namespace pinhole
