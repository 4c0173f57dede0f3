#pragma once

#include <functional>

// For the program alone, since these hold for the whole process.
namespace pinhole {

/// Runs `work` on `wanted` threads, or for 0 on one a core within a container's CPU quota. Where
/// limits on memory or processes leave no room for so many, it runs on fewer.
void run_on_threads(int wanted, const std::function<void()>& work);

}  // namespace pinhole
