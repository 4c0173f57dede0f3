// The lighting of `flat` and `smooth` surfaces, one pixel a lane, in linear light and in light
// space.

#if defined(PINHOLE_RASTER_SHADE_LIGHT_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef PINHOLE_RASTER_SHADE_LIGHT_INL_H
#undef PINHOLE_RASTER_SHADE_LIGHT_INL_H
#else
#define PINHOLE_RASTER_SHADE_LIGHT_INL_H
#endif

#include "raster/frame.hpp"
#include "raster/shade/shadow-inl.h"
#include "raster/shade/srgb-inl.h"

HWY_BEFORE_NAMESPACE();
namespace pinhole::HWY_NAMESPACE {

/// cosineⁿ = exp(n · ln cosine), with ln c ≈ −2 (1 − c) / (1 + c) and exp x ≈ (1 + x / 64)⁶⁴.
HWY_INLINE Floats highlight(Floats cosine, float shininess) {
  Floats base = floats(1) - (floats(1) - cosine) / (floats(1) + cosine) * floats(shininess / 32);
  base = hn::IfThenElseZero(base > floats(0.75F), base);  // Spares the squares from denormals.
  for (int squaring = 0; squaring < 6; ++squaring) base = base * base;
  return base;
}

struct LampLight {
  Vec3s diffuse;   ///< Multiplies the surface's colour.
  Vec3s specular;  ///< Is added to that.
};

/// What lighting has to allow for. Highlights and lamps with a place need positions, as do shadows.
enum class LightTerms : std::uint8_t { directions, positions, shadows };

template <LightTerms Terms>
HWY_INLINE LampLight light_at(const Frame& frame, const Material& material, const Vec3s& normal,
                              const Vec3s& position) {
  constexpr bool kHasPositions = Terms != LightTerms::directions;
  const float specular = kHasPositions ? material.specular : 0;
  LampLight light{broadcast(frame.lights.ambient), thrice(floats(0))};
  Vec3s to_viewer = broadcast({0, 0, 1});
  if (specular > 0 && frame.has_eye) to_viewer = normalize(position * floats(-1));

  for (const Lamp& lamp : frame.lights.lamps) {
    Vec3s to_lamp = broadcast(lamp.vector);
    if (kHasPositions && lamp.is_positional) to_lamp = normalize(to_lamp + position * floats(-1));
    Floats strength = at_least(dot(normal, to_lamp), 0);
    if constexpr (Terms == LightTerms::shadows) {
      if (!lamp.shadows.empty()) {
        strength = strength * lamp_visibility(lamp, position, normal, to_lamp);
      }
    }
    const Vec3s arriving = broadcast(lamp.radiance) * strength;
    light.diffuse = light.diffuse + arriving;
    if (specular > 0) {
      const Floats cosine = clamp(dot(normal, normalize(to_lamp + to_viewer)), 0, 1);
      light.specular =
          light.specular + arriving * (highlight(cosine, material.shininess) * floats(specular));
    }
  }
  return light;
}

/// Linear light from levels of 255.
HWY_INLINE Vec3s decoded(const Vec4s& levels) {
  const Vec4s encoded = levels * floats(1.0F / 255);
  return {decode_srgb(encoded.x), decode_srgb(encoded.y), decode_srgb(encoded.z)};
}

/// Levels of 255.
HWY_INLINE Vec4s encoded(const Vec3s& radiance, Floats alpha) {
  return {encode_srgb(clamp(radiance.x, 0, 1)), encode_srgb(clamp(radiance.y, 0, 1)),
          encode_srgb(clamp(radiance.z, 0, 1)), alpha};
}

}  // namespace pinhole::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
