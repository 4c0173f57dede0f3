#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "pinhole/scene.hpp"

// Beyond load_scene and parse_scene, which are public.
namespace pinhole {

inline constexpr std::uint64_t kMaxSceneBytes = 256 << 20;

/// The files that a scene file names, itself or by way of `extends`, found without loading them or
/// checking the scene. Unset for JSON that is no scene. Throws Error on text that is not JSON.
std::optional<std::vector<std::filesystem::path>> scene_references(
    std::string_view json, const std::filesystem::path& folder);

/// The names of a scene's `variants`, found likewise. Throws Error if they cannot be read.
std::vector<std::string> scene_variant_names(std::string_view json,
                                             const std::filesystem::path& folder);

/// The JSON Schema of scene files.
std::string_view scene_schema();

}  // namespace pinhole
