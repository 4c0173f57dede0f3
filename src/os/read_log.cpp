#include "os/read_log.hpp"

#define XXH_INLINE_ALL
#include <fmt/core.h>
#include <xxhash.h>

#include <atomic>
#include <mutex>

#include "os/file.hpp"

namespace pinhole {
namespace {

constinit std::mutex logs_mutex;
constinit std::atomic<ReadLog*> first_log = nullptr;

}  // namespace

std::string digest_of(std::string_view bytes) {
  const XXH128_hash_t hash = XXH3_128bits(bytes.data(), bytes.size());
  return fmt::format("{:016x}{:016x}", hash.high64, hash.low64);
}

ReadLog::ReadLog() {
  const std::scoped_lock lock(logs_mutex);
  next_ = first_log.exchange(this);
}

ReadLog::~ReadLog() {
  const std::scoped_lock lock(logs_mutex);
  if (first_log == this) first_log = next_;
  for (ReadLog* log = first_log; log != nullptr; log = log->next_) {
    if (log->next_ == this) log->next_ = next_;
  }
}

std::set<std::string> ReadLog::digests_of(const std::filesystem::path& file) const {
  const std::scoped_lock lock(logs_mutex);
  const auto found = digests_.find(real_path(file));
  return found == digests_.end() ? std::set<std::string>() : found->second;
}

void ReadLog::record(const std::filesystem::path& file, std::string_view bytes) {
  if (first_log == nullptr) return;
  const std::string digest = digest_of(bytes);
  const std::filesystem::path real = real_path(file);
  const std::scoped_lock lock(logs_mutex);
  for (ReadLog* log = first_log; log != nullptr; log = log->next_) {
    log->digests_[real].insert(digest);
  }
}

}  // namespace pinhole
