#pragma once

#include "cli/shell/command.hpp"

namespace pinhole::cli {

Command render_command();
Command compare_command();
Command inspect_command();
Command animate_command();
Command diff_command();
Command check_command();
Command schema_command();
Command info_command();

/// These describe `commands` as it is when they run, themselves included.
Command completion_command(const std::vector<Command>& commands);
Command man_command(const std::vector<Command>& commands);

}  // namespace pinhole::cli
