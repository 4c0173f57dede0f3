#pragma once

#include "cli/options/scene_options.hpp"

namespace pinhole::cli {

/// What `--views` takes.
std::vector<std::string> view_names();

/// Sets the camera and the style of the scene that load_scene made of a model file. `view` is one
/// of `view_names`, or empty.
void show_model(Scene& scene, const ModelOptions& options, const std::string& view);

}  // namespace pinhole::cli
