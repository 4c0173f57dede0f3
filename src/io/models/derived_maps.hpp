#pragma once

#include "pinhole/texture.hpp"

// Older formats have kinds of map that Material lacks. They are turned into its kinds at load.
namespace pinhole {

/// `colors`, or white if it is null, nowhere more opaque than `opacity` says: by its alpha if it
/// is translucent, else by its brightness.
Image with_opacity(const Image* colors, const Texture& opacity);
/// The size of that: the larger of the two, each way.
Size size_with_opacity(Size colors, Size opacity);

/// Whether a bump map holds normals, which are about (0.5, 0.5, 1), rather than heights.
bool is_normal_map(const Image& image);
/// White stands 4 texels above black: formats do not say how far.
Image normal_map_of_heights(const Image& heights);

}  // namespace pinhole
