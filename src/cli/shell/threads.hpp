#pragma once

#include <functional>

#include "cli/options/command.hpp"

namespace pinhole::cli {

/// `--threads N`, which holds for the whole process.
Option threads_option();

/// Runs a command on as many threads as `--threads` asked for, even if there are fewer cores.
void with_chosen_threads(const std::function<void()>& work);

}  // namespace pinhole::cli
