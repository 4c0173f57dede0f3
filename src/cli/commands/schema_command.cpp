#include <fmt/core.h>

#include "cli/commands/commands.hpp"
#include "io/scene/scene_file.hpp"

namespace pinhole::cli {

Command schema_command() {
  return {"schema",
          "Print the scene format's JSON Schema, for editors",
          {},
          {"pinhole schema > scene.schema.json"},
          [] {
            fmt::print("{}", scene_schema());
            return ExitStatus::success;
          }};
}

}  // namespace pinhole::cli
