#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <string_view>
#include <vector>

namespace pinhole {

struct FolderListing;

/// Finds the files that one model refers to, and keeps it to the folders that it may read.
class FileFinder {
 public:
  FileFinder(const std::filesystem::path& model, std::vector<std::filesystem::path> allowed);

  /// The regular file that `name` stands for, from `base` or else the model's folder. Quotes,
  /// backslashes and other letter case are forgiven. Exporters write the paths of their own
  /// machine, so a path that leads nowhere is tried as its last part alone, also in `textures`
  /// folders. Throws Error if the file exists only where the model may not read.
  std::optional<std::filesystem::path> find(std::string_view name,
                                            const std::filesystem::path& base);

 private:
  std::optional<std::filesystem::path> find_in_any_case(std::filesystem::path folder,
                                                        const std::filesystem::path& relative);
  bool may_read(const std::filesystem::path& file) const;

  std::filesystem::path model_;
  std::vector<std::filesystem::path> allowed_;
  std::map<std::filesystem::path, std::shared_ptr<const FolderListing>> listings_;
};

}  // namespace pinhole
