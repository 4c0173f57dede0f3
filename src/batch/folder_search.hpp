#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

namespace pinhole {

struct FoundFile {
  std::filesystem::path path;
  std::filesystem::path relative;  ///< To the folder that names it.
};

struct FolderContents {
  std::vector<FoundFile> inputs;              ///< JSON and models, sorted.
  std::vector<std::filesystem::path> unread;  ///< 3D files of formats that pinhole does not read.
};

/// Searches below `folder.path`, following links, but for hidden names and those that `excludes`
/// match. Throws Error if a folder cannot be listed.
FolderContents search_folder(const FoundFile& folder, std::span<const std::string> excludes);

}  // namespace pinhole
