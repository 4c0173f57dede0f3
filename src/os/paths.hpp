#pragma once

#include <filesystem>
#include <functional>
#include <set>
#include <string>

// Questions to the file system.
namespace pinhole {

/// The paths below `folder` of everything but folders. Throws Error if any cannot be listed.
std::set<std::string> files_below(const std::filesystem::path& folder,
                                  std::filesystem::directory_options links);
/// Visits the names in a folder, if it exists, in no particular order.
void for_each_name(const std::filesystem::path& folder,
                   const std::function<void(const std::string& name)>& visit);
/// Whether there is surely no such file, as against one that cannot be reached.
bool is_absent(const std::filesystem::path& path);
/// Follows links. "-" stands for a standard stream, and is none.
bool is_folder(const std::filesystem::path& path);
/// Whether `path` is `folder` or lies below it, once links are followed.
bool is_within(const std::filesystem::path& path, const std::filesystem::path& folder);

}  // namespace pinhole
