#pragma once

#include <filesystem>

#include "model/model.hpp"

namespace pinhole {

/// Whether the extension, in any letter case, is that of a model format.
bool is_model_file(const std::filesystem::path& path);

/// Reads a model with its materials and textures. Throws Error with the path and the cause; each
/// of the model's warnings starts with the path too.
Model load_model(const std::filesystem::path& path);

}  // namespace pinhole
