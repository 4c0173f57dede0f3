#include <fmt/ranges.h>

#include <memory>

#include "cli/commands/commands.hpp"
#include "options/option.hpp"
#include "pinhole/simd.hpp"

namespace pinhole::cli {
namespace {

ExitStatus print_info(bool as_json) {
  std::vector<std::string_view> names;
  for (const Simd simd : usable_simd()) names.push_back(simd_name(simd));
  if (as_json) {
    fmt::print("{{\"version\": \"{}\", \"simd\": [\"{}\"]}}\n", PINHOLE_VERSION,
               fmt::join(names, "\", \""));
  } else {
    fmt::print("pinhole {}\ninstruction sets, best first: {}\n", PINHOLE_VERSION,
               fmt::join(names, ", "));
  }
  return ExitStatus::success;
}

}  // namespace

Command info_command() {
  const auto as_json = std::make_shared<bool>();
  return {"info",
          "Print the version and the instruction sets usable here",
          {flag("--json", "Print JSON", *as_json)},
          {"pinhole info --json"},
          [as_json] { return print_info(*as_json); }};
}

}  // namespace pinhole::cli
