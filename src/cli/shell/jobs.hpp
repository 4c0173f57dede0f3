#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "cli/options/scene_options.hpp"

// From the INPUT arguments to a list of things to render.
namespace pinhole::cli {

/// One view of one scene or model.
struct Job {
  std::filesystem::path input;  ///< "-" for standard input.
  std::string name;             ///< "parts/gear.stl@top": its output without folder or extension.
  std::string view;             ///< One of `--views`, or empty.
  std::shared_ptr<const std::string> piped_text;  ///< The scene, if it came from standard input.
  /// The models and textures that a scene names; filled in only where there are several inputs.
  std::vector<std::filesystem::path> references;

  /// The input as messages name it.
  std::string label() const { return piped_text ? "standard input" : input.string(); }
};

using NameTest = std::function<bool(const std::string& name)>;

/// In the order given, each folder sorted, the views of an input together. A bad input still gets
/// a job, which fails to load. Throws Error if there are none, or if two share a name.
/// `was_a_scene` can claim, by its name, a JSON file in a folder that has no "objects".
std::vector<Job> find_jobs(const SceneOptions& options, const NameTest& was_a_scene = {});

/// The models and textures that a scene names, found without loading them. None for a broken one.
std::vector<std::filesystem::path> references_of(const Job& job);

/// For a command that takes one scene or model. Throws Error on a folder or on several views.
Job find_one_job(const SceneOptions& options);

}  // namespace pinhole::cli
