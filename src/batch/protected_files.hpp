#pragma once

#include <filesystem>
#include <map>
#include <span>
#include <vector>

#include "os/file_status.hpp"
#include "pinhole/batch.hpp"

namespace pinhole {

/// The inputs and the files that they refer to, which no output may replace. Files are told apart
/// by identity, so links and other spellings of a path count too.
class ProtectedFiles {
 public:
  /// For one job: LoadedJob::files.
  explicit ProtectedFiles(std::span<const std::filesystem::path> files);
  /// For a batch, before anything is written. It reads the models to learn their textures.
  explicit ProtectedFiles(const std::vector<Job>& jobs);

  /// Throws Error if `output` is one of them.
  void check(const std::filesystem::path& output) const;

 private:
  void add(const std::filesystem::path& file);

  std::map<FileIdentity, std::filesystem::path> by_identity_;
};

}  // namespace pinhole
