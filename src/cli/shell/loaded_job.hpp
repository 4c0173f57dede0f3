#pragma once

#include "cli/shell/jobs.hpp"

namespace pinhole::cli {

struct LoadedJob {
  Job job;
  PreparedScene scene;
  std::vector<std::filesystem::path> files;  ///< Every file read, the input first.
};

/// Reads the input, applies the options and reports its warnings. Throws Error, which names the
/// input, on a fault, or on a warning under `--strict`.
LoadedJob load_job(const Job& job, const SceneOptions& options);

// Its two halves, for an input that has several jobs.
Scene read_input(const Job& job, const SceneOptions& options);
LoadedJob prepare_job(Scene scene, const Job& job, const SceneOptions& options);

}  // namespace pinhole::cli
