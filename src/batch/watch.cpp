#include "batch/watch.hpp"

#include <chrono>
#include <map>
#include <set>
#include <thread>

#include "base/text.hpp"
#include "io/models/model_file.hpp"

// This polls, since change notifications miss network folders and editors that save by renaming.
namespace pinhole {
namespace fs = std::filesystem;
namespace {

constexpr std::chrono::milliseconds kInterval{100};

/// Each file's time and size; for a missing one, the values that stand for an error.
using Stamps = std::map<fs::path, std::pair<fs::file_time_type, std::uintmax_t>>;

Stamps stamp(const std::set<fs::path>& paths) {
  Stamps stamps;
  std::error_code error;
  const auto add = [&](const fs::path& file) {
    stamps[file] = {fs::last_write_time(file, error), fs::file_size(file, error)};
  };
  for (const fs::path& path : paths) {
    if (!fs::is_directory(path, error)) add(path);
    fs::recursive_directory_iterator entry(path, fs::directory_options::skip_permission_denied,
                                           error);
    for (; entry != fs::end(entry); entry.increment(error)) {
      if (is_model_file(*entry) || has_extension(entry->path().native(), ".json")) add(*entry);
    }
  }
  return stamps;
}

}  // namespace

void watch(const std::vector<fs::path>& paths, const std::function<std::vector<fs::path>()>& work) {
  std::set<fs::path> watched(paths.begin(), paths.end());
  for (Stamps seen = stamp(watched);;) {
    // Stamps from before the work stand, so that a save during it counts.
    std::set<fs::path> newly_read;
    for (const fs::path& file : work()) {
      if (watched.insert(file).second) newly_read.insert(file);
    }
    seen.merge(stamp(newly_read));

    // Wait for a change, then for the writing to stop.
    for (bool has_changed = false;;) {
      std::this_thread::sleep_for(kInterval);
      Stamps now = stamp(watched);
      if (now == seen && has_changed) break;
      has_changed = has_changed || now != seen;
      seen = std::move(now);
    }
  }
}

}  // namespace pinhole
