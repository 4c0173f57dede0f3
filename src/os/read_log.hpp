#pragma once

#include <filesystem>
#include <map>
#include <set>
#include <string>
#include <string_view>

namespace pinhole {

/// 32 hex digits of a 128-bit hash.
std::string digest_of(std::string_view bytes);

/// While one exists, it learns the digest of all that `read_file` returns, on any thread. Reading a
/// file again to hash it could see other bytes than were used.
class ReadLog {
 public:
  ReadLog();
  ~ReadLog();
  ReadLog(const ReadLog&) = delete;
  ReadLog& operator=(const ReadLog&) = delete;

  /// None if the file was not read, and several if it changed between two reads.
  std::set<std::string> digests_of(const std::filesystem::path& file) const;

  /// For `read_file`.
  static void record(const std::filesystem::path& file, std::string_view bytes);

 private:
  std::map<std::filesystem::path, std::set<std::string>> digests_;
  ReadLog* next_;  ///< The logs that exist form a list.
};

}  // namespace pinhole
