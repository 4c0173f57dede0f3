// Lighting, one pixel a lane, in linear light and in light space.

#if defined(PINHOLE_RASTER_SHADE_LIGHT_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef PINHOLE_RASTER_SHADE_LIGHT_INL_H
#undef PINHOLE_RASTER_SHADE_LIGHT_INL_H
#else
#define PINHOLE_RASTER_SHADE_LIGHT_INL_H
#endif

#include "raster/frame.hpp"
#include "raster/shade/srgb-inl.h"
#include "simd/vec4-inl.h"

HWY_BEFORE_NAMESPACE();
namespace pinhole::HWY_NAMESPACE {

using Triple = std::array<float, 3>;

struct Vectors {
  Floats x, y, z;
};

HWY_INLINE Vectors broadcast(const Triple& vector) {
  return {floats(vector[0]), floats(vector[1]), floats(vector[2])};
}
HWY_INLINE Vectors operator+(const Vectors& a, const Vectors& b) {
  return {a.x + b.x, a.y + b.y, a.z + b.z};
}
HWY_INLINE Vectors operator*(const Vectors& a, Floats factor) {
  return {a.x * factor, a.y * factor, a.z * factor};
}
HWY_INLINE Vectors product(const Vectors& a, const Vectors& b) {
  return {a.x * b.x, a.y * b.y, a.z * b.z};
}
HWY_INLINE Vectors xyz(const Vec4s& vec4s) {
  return {vec4s.x, vec4s.y, vec4s.z};
}
HWY_INLINE Floats dot(const Vectors& a, const Vectors& b) {
  return a.x * b.x + a.y * b.y + a.z * b.z;
}
HWY_INLINE Vectors normalize(const Vectors& vector) {
  return vector * (floats(1) / hn::Sqrt(dot(vector, vector)));
}

/// cosineⁿ = exp(n · ln cosine), with ln c ≈ −2 (1 − c) / (1 + c) and exp x ≈ (1 + x / 64)⁶⁴.
HWY_INLINE Floats highlight(Floats cosine, float shininess) {
  Floats base = floats(1) - (floats(1) - cosine) / (floats(1) + cosine) * floats(shininess / 32);
  base = hn::IfThenElseZero(base > floats(0.75F), base);  // Spares the squares from denormals.
  for (int squaring = 0; squaring < 6; ++squaring) base = base * base;
  return base;
}

struct LampLight {
  Vectors diffuse;   ///< Multiplies the surface's colour.
  Vectors specular;  ///< Is added to that.
};

/// `position` is read only if the shader has positions.
HWY_INLINE LampLight light_at(const Frame& frame, const Shader& shader, const Vectors& normal,
                              const Vectors& position) {
  const glm::vec3& ambient = frame.list->lighting.ambient;
  LampLight light{broadcast(Triple{ambient.r, ambient.g, ambient.b}), broadcast(Triple{0, 0, 0})};
  Vectors to_viewer = broadcast(Triple{0, 0, 1});
  if (shader.specular > 0 && frame.has_eye) to_viewer = normalize(position * floats(-1));

  for (const Lamp& lamp : frame.lamps) {
    Vectors to_lamp = broadcast(lamp.vector);
    if (lamp.is_positional) to_lamp = normalize(to_lamp + position * floats(-1));
    const Vectors arriving = broadcast(lamp.radiance) * at_least(dot(normal, to_lamp), 0);
    light.diffuse = light.diffuse + arriving;
    if (shader.specular > 0) {
      const Floats cosine = clamp(dot(normal, normalize(to_lamp + to_viewer)), 0, 1);
      light.specular = light.specular +
                       arriving * (highlight(cosine, shader.shininess) * floats(shader.specular));
    }
  }
  return light;
}

/// Levels of 255.
HWY_INLINE Vec4s encoded(const Vectors& radiance, Floats alpha) {
  return {encode_srgb(clamp(radiance.x, 0, 1)), encode_srgb(clamp(radiance.y, 0, 1)),
          encode_srgb(clamp(radiance.z, 0, 1)), alpha};
}

}  // namespace pinhole::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
