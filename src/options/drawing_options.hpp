#pragma once

#include <filesystem>
#include <optional>

#include "options/common_options.hpp"
#include "pinhole/animate.hpp"
#include "pinhole/inspect.hpp"

// What `render`, `animate`, `compare` and `inspect` can be told.
namespace pinhole {

struct RenderArguments : CommonArguments {
  RenderRequest request;
  bool watch = false;
};

struct AnimateArguments : CommonArguments {
  AnimationRequest request;
};

struct CompareArguments : CommonArguments {
  StillMoment moment;
  std::filesystem::path output = "out/";
};

struct InspectArguments : CommonArguments {
  StillMoment moment;
  InspectChoice choice;
  std::optional<glm::ivec2> pixel;
  bool json = false;
};

Options options_of(RenderArguments& arguments);
Options options_of(AnimateArguments& arguments);
Options options_of(CompareArguments& arguments);
Options options_of(InspectArguments& arguments);

}  // namespace pinhole
