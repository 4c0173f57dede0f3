#pragma once

#include <cstdint>
#include <span>

#include "io/models/references.hpp"
#include "model/model.hpp"

// One function a format. Each throws Error with the place and the cause but not the file's path,
// and leaves the model's files and warnings in `references`.
namespace pinhole {

Model read_obj(std::span<const std::uint8_t> bytes, References& references);
Model read_stl(std::span<const std::uint8_t> bytes, References& references);
Model read_ply(std::span<const std::uint8_t> bytes, References& references);
Model read_off(std::span<const std::uint8_t> bytes, References& references);
/// JSON or GLB, told apart by content.
Model read_gltf(std::span<const std::uint8_t> bytes, References& references);
Model read_3mf(std::span<const std::uint8_t> bytes, References& references);
/// Plain or zipped.
Model read_amf(std::span<const std::uint8_t> bytes, References& references);
Model read_dxf(std::span<const std::uint8_t> bytes, References& references);
/// The file's name tells Assimp the format.
Model read_with_assimp(std::span<const std::uint8_t> bytes, const std::string& file_name,
                       References& references);

}  // namespace pinhole
