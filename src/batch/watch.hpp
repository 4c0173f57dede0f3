#pragma once

#include <filesystem>
#include <functional>
#include <vector>

namespace pinhole {

/// Runs `work` now, and again whenever one of the files that it returns, or one of `paths` or a
/// scene or model below it, is saved, made or removed. Only a signal or an exception ends it.
[[noreturn]] void watch(const std::vector<std::filesystem::path>& paths,
                        const std::function<std::vector<std::filesystem::path>()>& work);

}  // namespace pinhole
