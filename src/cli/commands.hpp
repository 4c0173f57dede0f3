#pragma once

#include "cli/command.hpp"

namespace pinhole::cli {

Command info_command();

}  // namespace pinhole::cli
