#pragma once

#include <array>

#include "pinhole/simd.hpp"
#include "raster/frame.hpp"
#include "raster/tile.hpp"

namespace pinhole {

/// Fragments of one shader, packed so that no lane idles. A fragment is the part of a primitive
/// in one pixel.
struct Fragments {
  /// With room to fill the last vector.
  template <class T>
  using Column = std::array<T, kBlockSamples + 16>;

  int count = 0;
  alignas(64) Column<RecordId> records;
  alignas(64) Column<float> x, y;          ///< The middle of its samples, in the tile's pixels.
  alignas(64) Column<std::int32_t> slots;  ///< The word at which its light goes in FragmentLight.
};

/// What fragments add to their pixels: linear, and already multiplied by alpha. Each fragment has a
/// vec4 of each kind, as `store_vec4s` lays them out.
struct FragmentLight {
  using Words = std::array<float, 4 * kBlockSamples>;

  /// Light that is still to be tone mapped, and the alpha of a surface that sends such light.
  alignas(64) Words physical;
  /// Light that is shown as it is, and the alpha of a surface that has only that.
  alignas(64) Words plain;
  /// Glass alone has these. The share of the next fragment's light that passes through it, and the
  /// share of the pixel that it leaves transparent by showing an empty background.
  alignas(64) Words passing;
};

/// Sets those kinds of `light` that the shader has: `plain` if unlit, all three for glass, and
/// otherwise `physical`.
void shade_physical(Simd simd, const Frame& frame, const Tile& tile, const Shader& shader,
                    Fragments& fragments, FragmentLight& light);

/// Sets the shares of the grid's points.
void measure_sky_grid(Simd simd, std::span<const SkyShadow> sky, SkyGrid& grid);

/// Fills `ground.sky_shade`, from its `light_from_ground` and `up`.
void shade_ground(Simd simd, std::span<const SkyShadow> sky, int side, Ground& ground);

}  // namespace pinhole
