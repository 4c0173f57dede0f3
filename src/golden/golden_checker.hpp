#pragma once

#include <atomic>
#include <mutex>
#include <optional>

#include "batch/painter.hpp"
#include "batch/protected_files.hpp"
#include "cli/shell/comparing.hpp"
#include "os/file.hpp"

namespace pinhole {

struct CheckOptions {
  RunOptions run;
  cli::ComparingOptions comparing;
  /// Gives an input's own tolerances.
  std::function<CompareOptions(const std::filesystem::path& input)> compare_for;
  std::filesystem::path golden;
  std::filesystem::path failures = "out/check";
  std::vector<std::int64_t> frames;
  bool update = false;
  bool prune = false;
};

/// The frames of a scene that get a golden each; none for a still.
std::vector<std::int64_t> checked_frames(const PreparedScene& scene, const CheckOptions& options);

/// Holds the jobs of one run against their goldens, from any number of threads.
class GoldenChecker {
 public:
  GoldenChecker(const CheckOptions& options, const std::vector<Job>& jobs);

  /// A finding for each picture. Goldens are updated only once all of them have rendered.
  std::vector<Finding> check(const LoadedJob& loaded, Painter& painter);

  /// Throws Error if `path` is an input or a file that one refers to.
  void check_replaceable(const std::filesystem::path& path);

  /// How many goldens of automatically framed scenes passed without a record of the bounds.
  std::size_t unbounded_goldens() const { return unbounded_goldens_; }
  std::size_t animations() const { return animations_; }

 private:
  struct Checked {
    Finding finding;
    Bytes new_golden = {};
  };

  Checked check_picture(const std::string& name, const Image& actual, const CompareOptions& compare,
                        const std::optional<Box>& bounds);
  Finding compare_with_golden(const std::string& name, const Image& actual,
                              const CompareOptions& compare, const std::optional<Box>& bounds,
                              StoredImage& golden);
  void leave_failure_image(const std::string& file_name, const Bytes& png);
  std::filesystem::path golden_path(const std::string& name) const;

  const CheckOptions& options_;
  const std::vector<Job>& jobs_;
  bool has_earlier_failures_;
  std::atomic<std::size_t> unbounded_goldens_ = 0;
  std::atomic<std::size_t> animations_ = 0;
  /// Finding these reads every model, so it waits until a file is about to be replaced.
  std::optional<ProtectedFiles> protected_files_;
  std::mutex protected_files_mutex_;
};

}  // namespace pinhole
