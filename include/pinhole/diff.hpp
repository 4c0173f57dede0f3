#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "pinhole/batch.hpp"
#include "pinhole/check.hpp"
#include "pinhole/report.hpp"

// Comparing two images, models or scenes, or two folders of them, as `pinhole diff` does. Members
// are named after its options; docs/diff.md gives their meanings.
namespace pinhole {

/// How one pair is compared.
struct PairOptions {
  CompareOptions compare = {};
  bool flip_y = false;
  bool ignore_profile = false;
  ViewOptions view = {};                         ///< For models and scenes.
  double bounds_tolerance = kRoundingTolerance;  ///< For models.
};

struct DiffRequest {
  std::filesystem::path golden;
  std::filesystem::path actual;
  PairOptions options = {};
  /// If set, gives the options of each pair, by its golden's path, in place of `options`.
  std::function<PairOptions(const std::filesystem::path& golden)> options_for = {};
  std::vector<std::string> only = {};
  std::vector<std::string> excludes = {};
  bool update = false;
  /// For the difference image: a PNG for two files, a folder for two folders.
  std::filesystem::path output = {};
  ReportFiles reports = {};
  /// The command line that repeats this comparison, less `--only`. The commands that accept changes
  /// are made from it, and there are none without it.
  ShellCommand command = {};
};

/// Compares, updates, and writes the difference images and the reports. A bad file is a finding,
/// and goes to `Callbacks::on_error`. Throws Error, before it writes anything, if there is nothing
/// to compare or an output would replace an input.
Report diff_paths(const DiffRequest& request, const RunOptions& run = {});

}  // namespace pinhole
