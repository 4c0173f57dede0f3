#pragma once

#include <functional>

// For the program alone: the library's calls leave signals as they find them.
namespace pinhole {

/// Makes a closed pipe and a file past its size limit errors like any other, and lets a child's
/// exit status be read even if our parent ignored it.
void turn_signals_into_errors();

/// Runs `work` with Ctrl-C, SIGTERM and SIGHUP held off for up to two seconds, so that it can
/// remove its temporary files. The signal then ends the process as it would have.
void with_orderly_interruption(const std::function<void()>& work);

/// Whether such a signal has come.
bool is_interrupted();

}  // namespace pinhole
