#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "pinhole/batch.hpp"
#include "pinhole/report.hpp"

// Holding scenes and models against their goldens, as `pinhole check` does. Members are named after
// its options; docs/golden-testing.md gives their meanings.
namespace pinhole {

/// What rounding in a model file can explain, as a share of the longest side.
inline constexpr double kRoundingTolerance = 1e-6;

struct Tolerances {
  CompareOptions compare = {};
  double bounds = kRoundingTolerance;
};

/// What can differ from one input to the next.
struct InputRules {
  Tolerances tolerances = {};
  std::vector<std::int64_t> frames = {};  ///< Those to store; empty for four at uneven phases.
};

struct CheckRequest {
  std::filesystem::path golden;
  std::filesystem::path failures = "out/check";  ///< Gets the images of what fails.
  InputRules rules = {};
  /// If set, gives each input's rules in place of `rules`. Called from several threads.
  std::function<InputRules(const std::filesystem::path& input)> rules_for = {};
  std::vector<std::string> only = {};
  Shard shard = {};
  bool update = false;
  bool prune = false;
  bool allow_orphans = false;
  /// Where the caller will write the report. None may be an input, and only with `html` do the
  /// findings hold images.
  ReportFiles reports = {};
  /// Repeats this run, but for `only`, `shard`, `update` and `prune`. If set, each failure gets the
  /// command that accepts it.
  ShellCommand command = {};
};

/// Goes on past a bad input, which becomes a finding. Throws Error, before it writes anything, if
/// the request makes no sense or finds nothing to check.
Report check_files(Inputs inputs, const CheckRequest& request, const RunOptions& run = {});

}  // namespace pinhole
