#include "pinhole/config.hpp"

#include "base/fail.hpp"
#include "options/checking_options.hpp"
#include "options/drawing_options.hpp"
#include "os/paths.hpp"

namespace pinhole {
namespace fs = std::filesystem;
namespace {

template <class Arguments>
Arguments arguments_from(const fs::path& place, const std::string& command) {
  if (place.empty()) fail("the path of pinhole.toml is empty");
  const std::optional<fs::path> file = is_folder(place) ? find_config(place) : place;
  if (!file) fail("there is no pinhole.toml in or above {}", place.string());
  Arguments arguments;
  arguments.configuration = Configuration(command, *file, {});
  arguments.configuration.apply(options_of(arguments));
  return arguments;
}

}  // namespace

Configured<RenderRequest> configured_render(const fs::path& place) {
  const auto arguments = arguments_from<RenderArguments>(place, "render");
  return {arguments.inputs(), arguments.request, arguments.run};
}

Configured<AnimationRequest> configured_animation(const fs::path& place) {
  const auto arguments = arguments_from<AnimateArguments>(place, "animate");
  return {arguments.inputs(), arguments.request, arguments.run};
}

Configured<CheckRequest> configured_check(const fs::path& place) {
  const auto arguments = arguments_from<CheckArguments>(place, "check");
  return {arguments.inputs(), arguments.request(), arguments.run};
}

ConfiguredDiff configured_diff(const fs::path& place) {
  const auto arguments = arguments_from<DiffArguments>(place, "diff");
  return {arguments.request(), arguments.run};
}

}  // namespace pinhole
