#include "batch/protected_files.hpp"

#include "base/fail.hpp"
#include "base/text.hpp"
#include "io/models/model_file.hpp"

namespace pinhole {
namespace fs = std::filesystem;
namespace {

bool may_refer_to_files(const fs::path& path) {
  return is_model_file(path) && !has_extension(path.native(), ".stl");
}

std::vector<fs::path> files_of_model(const fs::path& path, const Job& job) {
  try {
    ModelAccess access{.folders = job.options.allow, .reads_textures = false};
    access.folders.push_back(job.input.parent_path() / ".");
    return load_model(path, access).files;
  } catch (const Error&) {
    return {};  // Its job reports the fault.
  }
}

}  // namespace

ProtectedFiles::ProtectedFiles(std::span<const fs::path> files) {
  for (const fs::path& file : files) add(file);
}

ProtectedFiles::ProtectedFiles(const std::vector<Job>& jobs) {
  std::map<fs::path, const Job*> files;
  for (const Job& job : jobs) {
    if (!job.piped_text) files.emplace(job.input, &job);
    for (const fs::path& file : job.references) files.emplace(file, &job);
  }
  for (const auto& [file, job] : files) {
    add(file);
    if (!may_refer_to_files(file)) continue;
    for (const fs::path& referred : files_of_model(file, *job)) add(referred);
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

}  // namespace pinhole
