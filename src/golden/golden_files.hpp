#pragma once

#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "batch/protected_files.hpp"
#include "golden/record.hpp"
#include "os/file.hpp"
#include "pinhole/check.hpp"

namespace pinhole {

struct Golden {
  StoredImage picture;
  Record record;
};

/// The goldens and the images of failures, by name, for any number of threads. Whatever would
/// replace or remove an input, or a file that one refers to, throws Error.
class GoldenFiles {
 public:
  /// `jobs` are all of the run's, whether or not they are to be checked.
  GoldenFiles(const CheckRequest& request, const std::vector<Job>& jobs);

  std::filesystem::path path_of(std::string_view name) const;
  /// Unset if there is none. Throws Error if it cannot be read.
  std::optional<Golden> load(std::string_view name) const;
  /// The same without the pixels, and unset too if it cannot be read.
  std::optional<Record> record_of(std::string_view name) const;
  void write(std::string_view name, const Bytes& png);
  void remove(std::string_view name);

  /// Writes both PNGs. For an empty one, it removes the stale file of an earlier run.
  void leave_failure_images(const std::string& name, const Bytes& actual, const Bytes& difference);

  void check_replaceable(const std::filesystem::path& path);
  /// False for a PNG that only lies among the goldens: a texture, or the image of a failure.
  bool can_be_golden(std::string_view name);

 private:
  void write_or_remove(const std::filesystem::path& path, const Bytes& png);

  const CheckRequest& request_;
  const std::vector<Job>& jobs_;
  bool has_earlier_failures_;
  /// Finding these reads every model, so it waits until a file is about to be replaced.
  std::optional<ProtectedFiles> protected_files_;
  std::mutex protected_files_mutex_;
};

}  // namespace pinhole
