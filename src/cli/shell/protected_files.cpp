#include "cli/shell/protected_files.hpp"

#include <sys/stat.h>

#include <optional>
#include <set>

#include "base/fail.hpp"
#include "base/text.hpp"
#include "io/models/model_file.hpp"

namespace pinhole::cli {
namespace fs = std::filesystem;
namespace {

std::optional<std::pair<std::uint64_t, std::uint64_t>> identity_of(const fs::path& path) {
  struct stat status {};
  if (stat(path.c_str(), &status) != 0) return std::nullopt;
  return {{status.st_dev, status.st_ino}};
}

bool may_refer_to_files(const fs::path& path) {
  return is_model_file(path) && !has_extension(path.native(), ".stl");
}

std::vector<fs::path> files_of_model(const fs::path& path) {
  try {
    return load_model(path).files;
  } catch (const Error&) {
    return {};  // Its job reports the fault.
  }
}

}  // namespace

ProtectedFiles::ProtectedFiles(std::span<const fs::path> files) {
  for (const fs::path& file : files) add(file);
}

ProtectedFiles::ProtectedFiles(const std::vector<Job>& jobs) {
  std::set<fs::path> files;
  for (const Job& job : jobs) {
    if (!job.piped_text) files.insert(job.input);
    files.insert(job.references.begin(), job.references.end());
  }
  for (const fs::path& file : files) {
    add(file);
    if (!may_refer_to_files(file)) continue;
    for (const fs::path& referred : files_of_model(file)) add(referred);
  }
}

void ProtectedFiles::add(const fs::path& file) {
  if (const auto identity = identity_of(file)) by_identity_.emplace(*identity, file);
}

void ProtectedFiles::check(const fs::path& output) const {
  const auto identity = identity_of(output);
  const auto found = identity ? by_identity_.find(*identity) : by_identity_.end();
  if (found != by_identity_.end()) {
    fail("{}: will not replace {}, which is an input or a file that one refers to", output.string(),
         found->second.string());
  }
}

}  // namespace pinhole::cli
