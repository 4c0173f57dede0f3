#include "os/file.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <utility>

#include "base/fail.hpp"
#include "os/read_log.hpp"

namespace pinhole {
namespace fs = std::filesystem;
namespace {

std::error_code last_error() {
  return {errno, std::generic_category()};
}

constexpr std::string_view kTemporaryPrefix = ".pinhole-";
constexpr std::string_view kTemporarySuffix = ".tmp";
constexpr std::size_t kRandomDigits = 16;

/// Random, since machines that share a folder can have equal process numbers.
std::string temporary_name(const fs::path& path) {
  constexpr std::size_t kRoomForName = 220;  // Of the 255 bytes that a file's name can have.
  const std::string name = path.filename().string();
  std::uint64_t random = 0;
  if (getrandom(&random, sizeof random, 0) < 0) fail("getrandom: {}", last_error().message());
  return fmt::format("{}{:0{}x}-{}{}", kTemporaryPrefix, random, kRandomDigits,
                     name.size() <= kRoomForName ? name : "", kTemporarySuffix);
}

[[noreturn]] void fail_to_read(const fs::path& path, std::string_view cause) {
  fail("{}: cannot read: {}", path.string(), cause);
}

/// Shortens `bytes` if the file ends sooner.
std::error_code read_into(int descriptor, Bytes& bytes) {
  for (std::size_t filled = 0; filled < bytes.size();) {
    const ssize_t count = read(descriptor, &bytes[filled], bytes.size() - filled);
    if (count < 0 && errno != EINTR) return last_error();
    if (count == 0) bytes.resize(filled);
    if (count > 0) filled += count;
  }
  return {};
}

}  // namespace

void append(Bytes& bytes, std::span<const std::uint8_t> more) {
  const std::size_t end = bytes.size();
  bytes.resize(end + more.size());
  std::ranges::copy(more, bytes.data() + end);
}

fs::path real_path(const fs::path& path) {
  std::error_code error;
  const fs::path real = fs::canonical(path, error);
  return error ? path : real;
}

Bytes read_file(const fs::path& path, std::uint64_t max_bytes) {
  // Before opening, which for a pipe or a device could wait or have effects.
  struct stat status {};
  if (stat(path.c_str(), &status) != 0) fail_to_read(path, last_error().message());
  if (!S_ISREG(status.st_mode)) fail_to_read(path, "not a regular file");
  const auto size = static_cast<std::uint64_t>(status.st_size);
  if (size > max_bytes) {
    fail("{}: the file has {} bytes; the limit is {}", path.string(), size, max_bytes);
  }

  Bytes bytes(size);
  const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) fail_to_read(path, last_error().message());
  const std::error_code error = read_into(descriptor, bytes);
  close(descriptor);
  if (error) fail_to_read(path, error.message());
  ReadLog::record(path, as_text(bytes));
  if (as_text(bytes).starts_with("version https://git-lfs")) {
    fail("{}: a Git LFS pointer stands in for the file: run 'git lfs pull'", path.string());
  }
  return bytes;
}

std::error_code write_all(int descriptor, std::span<const std::uint8_t> bytes) {
  while (!bytes.empty()) {
    const ssize_t written = write(descriptor, bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR) return last_error();
    if (written > 0) bytes = bytes.subspan(written);
  }
  return {};
}

PendingFile::PendingFile(fs::path path)
    : path_(std::move(path)), temporary_path_(path_.parent_path() / temporary_name(path_)) {
  std::error_code error;
  if (fs::exists(path_, error) && !fs::is_regular_file(path_, error)) {
    fail("{}: cannot write: not a regular file", path_.string());
  }
  if (path_.has_parent_path()) fs::create_directories(path_.parent_path(), error);
  if (error) fail_to_write(error);
  descriptor_ = open(temporary_path_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
  if (descriptor_ < 0) fail_to_write(last_error());
  flock(descriptor_, LOCK_EX | LOCK_NB);  // Tells remove_if_abandoned that the file is in use.
}

PendingFile::~PendingFile() {
  if (descriptor_ >= 0) close(descriptor_);
  if (!temporary_path_.empty()) unlink(temporary_path_.c_str());
}

void PendingFile::append(std::span<const std::uint8_t> bytes) {
  if (const std::error_code error = write_all(descriptor_, bytes)) fail_to_write(error);
}

std::optional<std::string> PendingFile::name_meant_for(std::string_view name) {
  constexpr std::size_t kLead = kTemporaryPrefix.size() + kRandomDigits + 1;
  if (name.size() <= kLead + kTemporarySuffix.size() || !name.starts_with(kTemporaryPrefix) ||
      !name.ends_with(kTemporarySuffix)) {
    return std::nullopt;
  }
  return std::string(name.substr(kLead, name.size() - kLead - kTemporarySuffix.size()));
}

void PendingFile::commit() {
  // Closing reports a write that failed late. The copy keeps the lock until the file has its name.
  const int copy = fcntl(descriptor_, F_DUPFD_CLOEXEC, 0);
  if (close(std::exchange(descriptor_, copy)) != 0) fail_to_write(last_error());
  if (std::rename(temporary_path_.c_str(), path_.c_str()) != 0) fail_to_write(last_error());
  temporary_path_.clear();
  if (copy >= 0) close(std::exchange(descriptor_, -1));
}

void PendingFile::fail_to_write(std::error_code cause) const {
  fail("{}: cannot write: {}", path_.string(), cause.message());
}

void write_file(const fs::path& path, std::span<const std::uint8_t> bytes) {
  PendingFile file(path);
  file.append(bytes);
  file.commit();
}

}  // namespace pinhole
