#pragma once

#include <span>

#include "io/models/gltf/object.hpp"
#include "io/models/references.hpp"

namespace pinhole {

/// The contents of a buffer view whose EXT_meshopt_compression object is `packing`.
Bytes decode_meshopt(std::span<const std::uint8_t> packed, const GltfObject& packing,
                     References& references);

}  // namespace pinhole
