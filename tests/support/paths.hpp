#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace pinhole::test {

/// A path below the project's root.
std::filesystem::path source_path(std::string_view relative);
std::filesystem::path program_path();

/// A path below ../shared, which is not part of the project. Prints SKIPPED where it is absent.
std::optional<std::filesystem::path> shared_path(std::string_view relative);

std::string read_text(const std::filesystem::path& path);

/// A fresh folder that is removed with its contents.
class TemporaryFolder {
 public:
  TemporaryFolder();
  ~TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;

  const std::filesystem::path& path() const { return path_; }
  std::filesystem::path operator/(std::string_view relative) const { return path_ / relative; }
  /// Writes a file below the folder and returns its path.
  std::filesystem::path write(std::string_view relative, std::string_view contents) const;

 private:
  std::filesystem::path path_;
};

}  // namespace pinhole::test
