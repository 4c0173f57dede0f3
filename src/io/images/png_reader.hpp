#pragma once

#include <span>

#include "io/images/png_chunks.hpp"
#include "pinhole/simd.hpp"
#include "pinhole/stored_image.hpp"

namespace pinhole {

Size png_size(std::span<const std::uint8_t> file);
Size png_size(const PngChunk& header);

/// Decodes any colour type, depth and interlacing; of an APNG, the default image. Throws Error for
/// a corrupt file or one over the limit.
StoredImage decode_png(std::span<const PngChunk> chunks, Simd simd = best_simd());

}  // namespace pinhole
