#pragma once

#include <functional>

namespace pinhole::cli {

/// Runs `work` with Ctrl-C, SIGTERM and SIGHUP held off for up to two seconds, so that it can
/// remove its temporary files. The signal then ends the process as it would have.
void with_orderly_interruption(const std::function<void()>& work);

/// Throws Error once such a signal has come.
void stop_if_interrupted();

}  // namespace pinhole::cli
