#pragma once

#include "batch/config_file.hpp"

namespace pinhole {

/// Throws Error on a table or a key that no command knows, whichever command is to run.
void check_config_keys(const ConfigFile& file);

}  // namespace pinhole
