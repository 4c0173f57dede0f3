#pragma once

#include <doctest/doctest.h>

#include <filesystem>
#include <string>
#include <string_view>

namespace pinhole::test {

/// A path below the project's root.
std::filesystem::path source_path(std::string_view relative);
std::filesystem::path program_path();

/// A path below ../shared, which is not part of the project.
std::filesystem::path shared_path(std::string_view relative);

// A test that lacks one of these counts as skipped: TEST_CASE("name" * needs_shared("data")).
doctest::skip needs_file(const std::filesystem::path& path);
doctest::skip needs_shared(std::string_view relative);
doctest::skip needs_program(std::string_view name);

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
