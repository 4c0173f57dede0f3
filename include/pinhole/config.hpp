#pragma once

#include <filesystem>

#include "pinhole/animate.hpp"
#include "pinhole/batch.hpp"
#include "pinhole/check.hpp"
#include "pinhole/diff.hpp"

// What a pinhole.toml tells each command, as the arguments of the call that does its work.
namespace pinhole {

/// `inputs.paths` is empty if the file names none. Other paths may take their place: the file's
/// rules still apply to each.
template <class Request>
struct Configured {
  Inputs inputs;
  Request request;
  RunOptions run;
};

struct ConfiguredDiff {
  DiffRequest request;
  RunOptions run;
};

// `place` is the file, or a folder in or above which the nearest pinhole.toml lies. Each throws
// Error if there is none, or with the line of a fault.
Configured<RenderRequest> configured_render(const std::filesystem::path& place = ".");
Configured<AnimationRequest> configured_animation(const std::filesystem::path& place = ".");
Configured<CheckRequest> configured_check(const std::filesystem::path& place = ".");
ConfiguredDiff configured_diff(const std::filesystem::path& place = ".");

}  // namespace pinhole
