#pragma once

#include <functional>

#include "cli/shell/loaded_job.hpp"

namespace pinhole::cli {

/// Loads each input once and calls `work` for each of its jobs, with the job's place in `jobs`.
/// Inputs run in parallel, large ones one at a time, under a progress bar. An Error from loading
/// or from `work` is printed and the batch goes on. Returns each job's error, or "".
std::vector<std::string> for_each_job(
    const std::vector<Job>& jobs, const SceneOptions& options,
    const std::function<void(std::size_t index, const LoadedJob& loaded)>& work);

}  // namespace pinhole::cli
