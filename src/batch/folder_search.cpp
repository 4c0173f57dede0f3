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

/// `ancestors` are the real paths of the folders above, so that a link back to one ends there.
void walk(const FoundFile& folder, const std::function<bool(const FoundFile&)>& is_skipped,
          const std::function<void(const FoundFile&)>& visit, std::set<fs::path>& ancestors) {
  std::error_code error;
  const auto [ancestor, is_new] = ancestors.insert(fs::canonical(folder.path, error));
  if (!is_new) return;
  std::vector<fs::directory_entry> entries(fs::directory_iterator(folder.path, error), {});
  if (error) fail("{}: cannot read: {}", folder.path.string(), error.message());
  std::ranges::sort(entries, {}, [](const fs::directory_entry& entry) -> const std::string& {
    return entry.path().native();
  });
  for (const fs::directory_entry& entry : entries) {
    const FoundFile file{entry.path(), folder.relative / entry.path().filename()};
    if (is_skipped(file)) continue;
    entry.is_directory(error) ? walk(file, is_skipped, visit, ancestors) : visit(file);
  }
  ancestors.erase(ancestor);
}

}  // namespace

std::string trimmed_glob(std::string glob) {
  if (glob.starts_with("./")) glob.erase(0, 2);
  if (glob.ends_with('/')) glob.pop_back();
  return glob;
}

bool is_excluded(const FoundFile& file, std::span<const std::string> globs) {
  return std::ranges::any_of(globs, [&](const std::string& glob) {
    const std::string pattern = trimmed_glob(glob);
    const auto matches = [&](const fs::path& text) { return matches_glob(pattern, text.native()); };
    return matches(file.relative.filename()) || matches(file.relative) ||
           matches(file.path.lexically_normal()) ||
           (pattern.starts_with('/') &&
            matches(real_path(file.path.parent_path()) / file.path.filename()));
  });
}

void for_each_file(const FoundFile& folder, std::span<const std::string> excludes,
                   HiddenFiles hidden, const std::function<void(const FoundFile&)>& visit) {
  const auto is_skipped = [&](const FoundFile& file) {
    return (hidden == HiddenFiles::skip && file.path.filename().native().starts_with('.')) ||
           is_excluded(file, excludes);
  };
  std::set<fs::path> ancestors;
  walk(folder, is_skipped, visit, ancestors);
}

FolderContents search_folder(const FoundFile& folder, std::span<const std::string> excludes) {
  FolderContents contents;
  for_each_file(folder, excludes, HiddenFiles::skip, [&](const FoundFile& file) {
    if (has_extension(file.path.native(), ".json") || is_model_file(file.path)) {
      contents.inputs.push_back(file);
    } else if (unread_model_format(file.path)) {
      contents.unread.push_back(file.path);
    }
  });
  return contents;
}

}  // namespace pinhole
