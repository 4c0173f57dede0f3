#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "model/model.hpp"

namespace pinhole {

struct SharedLoads;

/// What loading a model may read.
struct ModelAccess {
  /// Where the files that it refers to may lie, besides its own folder and a `textures` beside it.
  std::vector<std::filesystem::path> folders = {};
  /// If not, textures are found and listed among the model's files, but its materials have no maps.
  bool reads_textures = true;
  std::shared_ptr<SharedLoads> shared = {};  ///< Set for the models of a scene.
};

/// Whether the extension, in any letter case, is that of a model format.
bool is_model_file(const std::filesystem::path& path);

/// The name of the 3D format that the extension stands for, if it is one that is not read.
std::optional<std::string_view> unread_model_format(const std::filesystem::path& path);

/// False where the file gives the part no material, even if its format then supplies one.
bool has_own_material(const ModelPart& part);

/// Reads a model with its materials and textures. Throws Error with the path and the cause; each
/// of the model's warnings starts with the path too.
Model load_model(const std::filesystem::path& path, const ModelAccess& access = {});

}  // namespace pinhole
