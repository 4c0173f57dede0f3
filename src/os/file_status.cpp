#include "os/file_status.hpp"

#include <fcntl.h>
#include <fnmatch.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>

#include "base/fail.hpp"
#include "os/file.hpp"

namespace pinhole {
namespace fs = std::filesystem;

std::optional<FileIdentity> identity_of(const fs::path& path) {
  struct stat status {};
  if (stat(path.c_str(), &status) != 0) return std::nullopt;
  return {{status.st_dev, status.st_ino}};
}

bool matches_glob(const std::string& pattern, const std::string& text) {
  return fnmatch(pattern.c_str(), text.c_str(), 0) == 0;
}

std::string as_literal_glob(std::string_view text) {
  std::string glob;
  for (const char letter : text) {
    if (std::string_view("*?[\\").find(letter) != std::string_view::npos) glob += '\\';
    glob += letter;
  }
  return glob;
}

void write_file_synced(const fs::path& path, std::span<const std::uint8_t> bytes) {
  PendingFile file(path);
  file.append(bytes);
  const int descriptor = open(file.temporary_path().c_str(), O_RDONLY | O_CLOEXEC);
  const int cause = descriptor < 0 || fsync(descriptor) != 0 ? errno : 0;
  if (descriptor >= 0) close(descriptor);
  // EINVAL: this file system has no disk to sync to.
  if (cause != 0 && cause != EINVAL) {
    fail("{}: cannot write: {}", path.string(), std::generic_category().message(cause));
  }
  file.commit();
}

void remove_if_abandoned(const fs::path& temporary) {
  const int descriptor = open(temporary.c_str(), O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK);
  if (descriptor < 0) return;
  if (flock(descriptor, LOCK_SH | LOCK_NB) == 0) unlink(temporary.c_str());
  close(descriptor);
}

}  // namespace pinhole
