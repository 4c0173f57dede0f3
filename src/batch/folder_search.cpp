#include "batch/folder_search.hpp"

#include <algorithm>
#include <set>

#include "base/fail.hpp"
#include "base/text.hpp"
#include "io/models/model_file.hpp"
#include "os/file.hpp"
#include "os/file_status.hpp"

namespace pinhole {
namespace fs = std::filesystem;
namespace {

/// A pattern may match the file's name, its path below the folder, or its whole path, as it was
/// given or from the root.
bool is_excluded(const FoundFile& file, std::span<const std::string> excludes) {
  return std::ranges::any_of(excludes, [&](std::string pattern) {
    if (pattern.starts_with("./")) pattern.erase(0, 2);
    if (pattern.ends_with('/')) pattern.pop_back();
    const auto matches = [&](const fs::path& text) { return matches_glob(pattern, text.native()); };
    return matches(file.relative.filename()) || matches(file.relative) ||
           matches(file.path.lexically_normal()) ||
           (pattern.starts_with('/') &&
            matches(real_path(file.path.parent_path()) / file.path.filename()));
  });
}

/// `ancestors` are the real paths of the folders above, so that a link back to one ends there.
void search(const FoundFile& folder, std::span<const std::string> excludes,
            std::set<fs::path>& ancestors, FolderContents& contents) {
  std::error_code error;
  const auto [visit, is_new] = ancestors.insert(fs::canonical(folder.path, error));
  if (!is_new) return;
  std::vector<fs::directory_entry> entries(fs::directory_iterator(folder.path, error), {});
  if (error) fail("{}: cannot read: {}", folder.path.string(), error.message());
  std::ranges::sort(entries);
  for (const fs::directory_entry& entry : entries) {
    const FoundFile file{entry.path(), folder.relative / entry.path().filename()};
    // Hidden files are editors' locks, macOS's resource forks and the like.
    if (file.path.filename().string().starts_with('.') || is_excluded(file, excludes)) continue;
    if (entry.is_directory(error)) {
      search(file, excludes, ancestors, contents);
    } else if (has_extension(file.path.native(), ".json") || is_model_file(file.path)) {
      contents.inputs.push_back(file);
    } else if (unread_model_format(file.path)) {
      contents.unread.push_back(file.path);
    }
  }
  ancestors.erase(visit);
}

}  // namespace

FolderContents search_folder(const FoundFile& folder, std::span<const std::string> excludes) {
  FolderContents contents;
  std::set<fs::path> ancestors;
  search(folder, excludes, ancestors, contents);
  return contents;
}

}  // namespace pinhole
