#include <cstdlib>

#include "batch/config_file.hpp"
#include "fuzzing.hpp"
#include "os/paths.hpp"
#include "pinhole/view.hpp"

// A pinhole.toml, its globs, its values as options, and as paths, which must not leave its folder.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace pinhole;
  return fuzz::attempt([&] {
    const ConfigFile file = parse_config(as_text({data, size}), "models/pinhole.toml");
    const auto try_values = [&](const GivenOptions& options) {
      for (const GivenOption& option : options) {
        for (const std::string& text : option.texts) {
          ViewOptions view;
          fuzz::attempt([&] { set_option(view, "--" + option.key, text); });
          fuzz::attempt([&] {
            if (!is_within(file.resolve(text), "models")) std::abort();
          });
        }
      }
    };
    for (const auto& command : file.commands) try_values(command.second);
    for (const ConfigRule& rule : file.rules) {
      file.applies(rule, "models/cup.stl");
      try_values(rule.options);
    }
  });
}
