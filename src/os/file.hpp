#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "pinhole/buffer.hpp"

namespace pinhole {

using Bytes = Buffer<std::uint8_t>;

inline std::string_view as_text(std::span<const std::uint8_t> bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}
inline std::span<const std::uint8_t> as_bytes(std::string_view text) {
  return {reinterpret_cast<const std::uint8_t*>(text.data()), text.size()};
}

/// Unlike `insert`, which a Buffer's allocator makes go byte by byte, this is one block copy.
void append(Bytes& bytes, std::span<const std::uint8_t> more);

/// With links followed, so that one file has one path; as given if there is no such file.
std::filesystem::path real_path(const std::filesystem::path& path);

/// The whole of a regular file of at most `max_bytes`. Throws Error with the path and the cause,
/// also for a Git LFS pointer that stands in for the file.
Bytes read_file(const std::filesystem::path& path, std::uint64_t max_bytes);

/// Writes to an open file or pipe, and returns the cause if that fails.
std::error_code write_all(int descriptor, std::span<const std::uint8_t> bytes);

/// A hidden temporary file beside `path` that takes its name on `commit`, so that the file is
/// whole or absent. Folders are created. Without `commit`, the temporary file is removed.
class PendingFile {
 public:
  explicit PendingFile(std::filesystem::path path);
  ~PendingFile();
  PendingFile(const PendingFile&) = delete;
  PendingFile& operator=(const PendingFile&) = delete;

  /// For a program that writes the file itself.
  const std::filesystem::path& temporary_path() const { return temporary_path_; }
  void append(std::span<const std::uint8_t> bytes);
  void commit();

  /// If `name` is a temporary file's, such as a killed process leaves, the name it was to take.
  static std::optional<std::string> name_meant_for(std::string_view name);

 private:
  [[noreturn]] void fail_to_write(std::error_code cause) const;

  std::filesystem::path path_;
  std::filesystem::path temporary_path_;
  int descriptor_ = -1;
};

void write_file(const std::filesystem::path& path, std::span<const std::uint8_t> bytes);

}  // namespace pinhole
