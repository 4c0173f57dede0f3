#pragma once

#include <functional>

#include "cli/jobs.hpp"
#include "core/fail.hpp"

namespace pinhole::cli {

struct LoadedJob {
  Job job;
  PreparedScene scene;
  std::vector<std::filesystem::path> files;  ///< Every file read, the input first.
};

/// Reads the input, applies the options and reports its warnings. Throws Error, which names the
/// input, on a fault, or on a warning under `--strict`.
LoadedJob load_job(const Job& job, const SceneOptions& options);

/// Loads each input once and calls `work` for each of its jobs, with the job's place in `jobs`.
/// Inputs run in parallel, large ones one at a time, under a progress bar. An Error from loading
/// or from `work` is printed and the batch goes on. Returns each job's error, or "".
std::vector<std::string> for_each_job(
    const std::vector<Job>& jobs, const SceneOptions& options,
    const std::function<void(std::size_t index, const LoadedJob& loaded)>& work);

/// Returns what `work` does; an Error from it gets the input's name in front.
template <class Work>
auto naming_input(const Job& job, const Work& work) {
  try {
    return work();
  } catch (const Error& error) {
    fail("{}: {}", job.label(), error.what());
  }
}

}  // namespace pinhole::cli
