#pragma once

#include <optional>

#include "cli/options/command.hpp"
#include "scene/prepared_scene.hpp"

namespace pinhole::cli {

/// `--time` and `--frame`.
struct MomentOptions {
  std::optional<double> time;
  std::optional<std::int64_t> frame;

  Option time_option();
  Option frame_option();
  Moment moment_of(const PreparedScene& scene) const;
};

}  // namespace pinhole::cli
