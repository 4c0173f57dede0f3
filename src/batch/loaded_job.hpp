#pragma once

#include <optional>

#include "pinhole/batch.hpp"
#include "scene/prepared_scene.hpp"

namespace pinhole {

struct LoadedJob {
  Job job;
  PreparedScene scene;
  std::vector<std::filesystem::path> files;  ///< Every file read, the input first.
  /// For a model file, its scene before any option, from which `show_model` makes other views.
  std::optional<Scene> model_scene = {};
};

/// Reads the input, applies the job's options and reports its warnings. Throws Error, which names
/// the input, on a fault, or on a warning under `strict`.
LoadedJob load_job(const Job& job, const RunOptions& run);

// Its two halves, for an input that has several jobs.
Scene read_input(const Job& job, const RunOptions& run);
LoadedJob prepare_job(Scene scene, const Job& job, const RunOptions& run = {});

/// What `prepare_job` compiles: the scene with the job's view and options. It reports the
/// warnings that those add.
Scene scene_for(Scene scene, const Job& job, const RunOptions& run);

/// None unless the id pass is chosen. An Error names the input.
IdNames id_names_for(const LoadedJob& loaded, PassChoice passes);

/// Warns of a frame past the animation's end.
Moment moment_of(const StillMoment& moment, const LoadedJob& loaded, const RunOptions& run);

}  // namespace pinhole
