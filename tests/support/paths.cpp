#include "support/paths.hpp"

#include <cstdlib>

#include "core/fail.hpp"
#include "io/file.hpp"

namespace pinhole::test {
namespace fs = std::filesystem;

fs::path source_path(std::string_view relative) {
  return fs::path(PINHOLE_SOURCE_DIR) / relative;
}

fs::path program_path() {
  return PINHOLE_PROGRAM_PATH;
}

std::optional<fs::path> shared_path(std::string_view relative) {
  const fs::path path = source_path("../shared") / relative;
  if (fs::exists(path)) return path;
  fmt::print("SKIPPED: a test needs ../shared/{}\n", relative);
  return std::nullopt;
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
