#pragma once

#include <array>
#include <compare>
#include <cstdint>

#include "image/mipmaps.hpp"
#include "model/material.hpp"

namespace pinhole {

/// A texture map, with the mipmaps that its use calls for.
struct BoundMap {
  const TextureMap* map = nullptr;
  const Mipmaps* mipmaps = nullptr;
};

/// What is worked out of a material once a frame.
struct BoundMaps {
  const BoundMap& operator[](MapSlot slot) const { return slots[static_cast<int>(slot)]; }

  std::array<BoundMap, kMapSlots> slots;  ///< Empty unless the shader reads them.
  glm::vec3 attenuation{0};               ///< log₂ of the light left after one unit inside.
};

/// How a primitive's pixels get their colour: a material, and what has to be interpolated for it.
/// Draws that differ only in colour share a shader.
struct Shader {
  const Material* material = nullptr;  ///< Null for the flat shader.
  bool lit = false;
  bool is_linear = false;  ///< Physical, or unlit as in glTF: see raster/physical.
  bool has_positions = false;
  bool has_colors = false;  ///< The mesh's own.
  bool has_uvs = false;
  bool has_tangents = false;
  bool has_texture = false;  ///< These two are for shaders that are not linear.
  bool has_emissive_texture = false;
  const BoundMaps* maps = nullptr;  ///< Set by the Frame.

  bool has_levels() const { return has_colors || has_texture; }
  // NOLINTNEXTLINE(modernize-use-nullptr): it mistakes the 0 that an ordering is compared with.
  std::strong_ordering operator<=>(const Shader&) const = default;
};

using ShaderIndex = std::uint32_t;

/// The default Shader: one colour, with nothing to interpolate.
inline constexpr ShaderIndex kFlatShader = 0;

/// Rasterizing leaves in each sample only the number of a *record*, which holds all that shading
/// needs to know of one primitive. A record is a few vec4s of 32-bit words:
///
///   identity   order in the scene; shader; colour, as one RGBA8 word for the flat shader and as
///              four 16-bit channels for the others, linear if the shader is lit or linear
///   anchor     x and y of the first corner in pixels; change of w₀ / w per pixel in x and in y
///   varyings   three vec4s each: the value at the first corner, and the change of
///              (value − that) · w₀ / w per pixel in x and in y
///
/// A flat record is its identity alone. The members are the vec4s at which a shader's varyings
/// start.
struct RecordLayout {
  static constexpr int kAnchor = 1;
  static constexpr int kMostVec4s = 17;

  explicit RecordLayout(const Shader& shader)
      : position(normal + (shader.lit ? 3 : 0)),
        color(position + (shader.has_positions ? 3 : 0)),
        uv(color + (shader.has_colors ? 3 : 0)),
        tangent(uv + (shader.has_uvs ? 3 : 0)),
        vec4s(tangent + (shader.has_tangents ? 3 : 0)) {}

  int normal = 2;
  int position;
  int color;
  /// The texture's in x and y and the emissive texture's in z and w; if linear, the mesh's two
  /// sets.
  int uv;
  int tangent;
  int vec4s;
};

}  // namespace pinhole
