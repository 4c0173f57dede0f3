#pragma once

#include <vector>

#include "cli/options/command.hpp"
#include "cli/options/configuration.hpp"
#include "pinhole/batch.hpp"

// The options of every command that renders.
namespace pinhole::cli {

struct SceneOptions {
  Inputs given;  ///< Use `inputs()`, which adds what pinhole.toml says of each.
  Configuration configuration;
  Simd simd = best_simd();
  bool stats = false;
  bool strict = false;
  bool quiet = false;

  /// It refers to this object.
  Inputs inputs() const;
  /// With callbacks that print.
  RunOptions run() const;
};

enum class InputCount : std::uint8_t { one, many };

/// INPUT, then a command's `own` options, then the shared ones. They write into `options`. Set the
/// Command's `configuration` to that of `options`.
std::vector<Option> scene_options(SceneOptions& options, InputCount count, std::vector<Option> own);

/// Those of them that can change a pixel.
std::vector<Option> view_options(ViewOptions& options);

Option time_option(StillMoment& moment);
Option frame_option(StillMoment& moment);

Option passes_option(PassRequest& passes);

/// `--shard K/N`, of the `things` that the help names.
Option shard_option(const std::string& things, std::function<void(Shard)> take);

}  // namespace pinhole::cli
