#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <span>
#include <string>
#include <vector>

namespace pinhole {

struct FoundFile {
  std::filesystem::path path;
  std::filesystem::path relative;  ///< To the folder that names it.
};

/// Without a leading "./" or a trailing "/", which the paths that it is held against lack.
std::string trimmed_glob(std::string glob);

/// A glob may match the file's name, its path below the folder, or its whole path, as it was given
/// or from the root.
bool is_excluded(const FoundFile& file, std::span<const std::string> globs);

/// Those whose names start with a dot.
enum class HiddenFiles : std::uint8_t { skip, visit };

/// Visits the files below `folder.path`, in sorted order and following links. Throws Error if a
/// folder cannot be listed.
void for_each_file(const FoundFile& folder, std::span<const std::string> excludes,
                   HiddenFiles hidden, const std::function<void(const FoundFile&)>& visit);

struct FolderContents {
  std::vector<FoundFile> inputs;              ///< JSON and models, sorted.
  std::vector<std::filesystem::path> unread;  ///< 3D files of formats that pinhole does not read.
};

/// Passes over hidden names, which are editors' locks, macOS's resource forks and the like.
FolderContents search_folder(const FoundFile& folder, std::span<const std::string> excludes);

}  // namespace pinhole
