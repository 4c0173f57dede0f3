#include "support/paths.hpp"

#include <cstdlib>
#include <sstream>

#include "base/fail.hpp"
#include "os/file.hpp"

namespace pinhole::test {
namespace fs = std::filesystem;

fs::path source_path(std::string_view relative) {
  return fs::path(PINHOLE_SOURCE_DIR) / relative;
}

fs::path program_path() {
  return PINHOLE_PROGRAM_PATH;
}

fs::path shared_path(std::string_view relative) {
  return source_path("../shared") / relative;
}

doctest::skip needs_file(const fs::path& path) {
  return {!fs::exists(path)};
}

doctest::skip needs_shared(std::string_view relative) {
  return needs_file(shared_path(relative));
}

doctest::skip needs_program(std::string_view name) {
  const char* const path = std::getenv("PATH");
  std::istringstream folders(path != nullptr ? path : "");
  for (std::string folder; std::getline(folders, folder, ':');) {
    if (fs::exists(fs::path(folder) / name)) return {false};
  }
  return {true};
}

std::string read_text(const fs::path& path) {
  return std::string(as_text(read_file(path, std::uint64_t{1} << 32)));
}

TemporaryFolder::TemporaryFolder() {
  std::string name = fs::temp_directory_path() / "pinhole-test-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) fail("cannot make {}", name);
  path_ = name;
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

fs::path TemporaryFolder::write(std::string_view relative, std::string_view contents) const {
  write_file(path_ / relative, as_bytes(contents));
  return path_ / relative;
}

}  // namespace pinhole::test
