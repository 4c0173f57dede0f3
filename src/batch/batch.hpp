#pragma once

#include <functional>

#include "batch/loaded_job.hpp"

namespace pinhole {

/// Loads each input once and calls `work` for each of its jobs, with the job's place in `jobs`.
/// Inputs run in parallel, large ones one at a time, and report their progress. An Error from
/// loading or from `work` is reported and the batch goes on. Returns each job's error, or "".
std::vector<std::string> for_each_job(
    const std::vector<Job>& jobs, const RunOptions& run,
    const std::function<void(std::size_t index, const LoadedJob& loaded)>& work);

}  // namespace pinhole
