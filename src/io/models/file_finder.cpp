#include "io/models/file_finder.hpp"

#include <algorithm>
#include <chrono>
#include <mutex>
#include <string>
#include <unordered_map>

#include "base/fail.hpp"
#include "base/text.hpp"

namespace pinhole {
namespace fs = std::filesystem;
using Clock = std::chrono::steady_clock;

struct FolderListing {
  std::unordered_map<std::string, std::string> names_by_lower_case;
  Clock::time_point expiry;
};

namespace {

std::shared_ptr<const FolderListing> make_listing(const fs::path& folder) {
  constexpr int kLifeOverCost = 50;
  const Clock::time_point start = Clock::now();
  auto listing = std::make_shared<FolderListing>();
  std::error_code error;
  for (fs::directory_iterator entry(folder, error), end; !error && entry != end;
       entry.increment(error)) {
    const std::string name = entry->path().filename().string();
    std::string& chosen = listing->names_by_lower_case[lower_case(name)];
    chosen = std::max(chosen, name);  // Whatever order the folder lists them in.
  }
  listing->expiry = start + (Clock::now() - start) * kLifeOverCost;
  return listing;
}

/// Listing a folder anew for each of its models would take time by the square of their number. So
/// models share a large folder's listing, for a time in proportion to what it cost.
std::shared_ptr<const FolderListing> listing_of(const fs::path& folder) {
  constexpr std::size_t kLargeFolder = 128;
  static std::mutex mutex;
  static std::map<fs::path, std::shared_ptr<const FolderListing>> shared;
  const std::scoped_lock lock(mutex);
  std::erase_if(shared, [](const auto& entry) { return entry.second->expiry < Clock::now(); });
  if (const auto found = shared.find(folder); found != shared.end()) return found->second;
  auto listing = make_listing(folder);
  if (listing->names_by_lower_case.size() >= kLargeFolder) shared[folder] = listing;
  return listing;
}

/// Absolute and with links followed; empty if there is no such file.
fs::path resolved(const fs::path& path) {
  std::error_code error;
  return fs::canonical(path.empty() ? "." : path, error);
}

/// The first part of `path` below `folder`, if it lies there. Both are resolved.
std::optional<std::string> first_part_below(const fs::path& folder, const fs::path& path) {
  const auto [in_folder, in_path] = std::ranges::mismatch(folder, path);
  if (folder.empty() || in_folder != folder.end() || in_path == path.end()) return {};
  return in_path->string();
}

}  // namespace

FileFinder::FileFinder(const fs::path& model, std::vector<fs::path> allowed)
    : model_(model), allowed_(std::move(allowed)) {}

std::optional<fs::path> FileFinder::find(std::string_view name, const fs::path& base) {
  if (name.size() >= 2 && name.front() == '"' && name.back() == '"') {
    name = name.substr(1, name.size() - 2);
  }
  if (name.empty() || name.find('\0') != std::string_view::npos) return {};
  std::string with_slashes(name);
  std::ranges::replace(with_slashes, '\\', '/');
  const fs::path written = with_slashes;
  const fs::path last = written.filename();
  std::vector<fs::path> folders{model_.parent_path()};
  if (!base.empty() && base != folders.front()) folders.insert(folders.begin(), base);

  std::optional<fs::path> outside;
  for (const fs::path& relative : {written, last, "textures" / last, "../textures" / last}) {
    for (const fs::path& folder : folders) {
      std::optional<fs::path> found = find_in_any_case(folder, relative);
      if (found && may_read(*found)) return found;
      if (!outside) outside = found;
    }
  }
  if (!outside) return {};
  fail(
      "{} lies outside the model's folder, so it is not read; if you trust the file, add --allow "
      "{}",
      in_quotes(name), resolved(*outside).parent_path().string());
}

std::optional<fs::path> FileFinder::find_in_any_case(fs::path folder, const fs::path& relative) {
  std::error_code error;
  for (const fs::path& part : relative) {
    if (part == ".") continue;
    if (fs::exists(folder / part, error)) {
      folder /= part;
      continue;
    }
    std::shared_ptr<const FolderListing>& listing = listings_[folder];
    if (!listing) listing = listing_of(resolved(folder));
    const auto match = listing->names_by_lower_case.find(lower_case(part.string()));
    if (match == listing->names_by_lower_case.end()) return {};
    folder /= match->second;
  }
  if (!fs::is_regular_file(folder, error)) return {};
  return folder;
}

bool FileFinder::may_read(const fs::path& file) const {
  const fs::path real = resolved(file);
  // These two differ for a model that is itself a link.
  for (const fs::path& own : {resolved(model_.parent_path()), resolved(model_).parent_path()}) {
    if (first_part_below(own, real)) return true;
    // Told by the resolved path, so that a link named `textures` opens nothing.
    const std::optional<std::string> beside = first_part_below(own.parent_path(), real);
    if (beside && lower_case(*beside) == "textures") return true;
  }
  return std::ranges::any_of(allowed_, [&](const fs::path& folder) {
    return first_part_below(resolved(folder), real).has_value();
  });
}

}  // namespace pinhole
