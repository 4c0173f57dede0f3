#pragma once

#include "pinhole/view.hpp"

namespace pinhole {

/// The environment that is no file.
inline constexpr std::string_view kStudio = "studio";

/// Whether the style is `solid` or `edges`.
bool is_physical_style(const ModelOptions& options);

/// Throws Error for options that contradict each other or would have no effect.
void check_model_options(const ModelOptions& options);

/// Gives the scene of a model file the materials, strokes and lights of its style.
void set_model_look(Scene& scene, const ModelOptions& options);

}  // namespace pinhole
