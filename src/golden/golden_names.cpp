#include "golden/golden_names.hpp"

#include <fmt/core.h>

#include <charconv>

#include "base/text.hpp"
#include "io/models/model_file.hpp"
#include "os/paths.hpp"

namespace pinhole {
namespace fs = std::filesystem;
namespace {

/// Behind a link that leads nowhere just now, as to a disk that is not mounted.
bool is_behind_dead_link(fs::path path, const fs::path& below) {
  for (const fs::path& part : below) {
    path /= part;
    std::error_code unknown;
    if (fs::is_symlink(path, unknown) && !fs::exists(path, unknown)) return true;
  }
  return false;
}

}  // namespace

std::string frame_name(std::string_view name, std::int64_t frame) {
  return fmt::format("{}.{:04}", name, frame);
}

std::optional<std::int64_t> frame_in(std::string_view name) {
  const std::size_t dot = name.find_last_not_of("0123456789");
  if (dot == std::string_view::npos || name[dot] != '.') return std::nullopt;
  std::int64_t frame = 0;
  std::from_chars(name.data() + dot + 1, name.data() + name.size(), frame);
  return frame_name({}, frame) == name.substr(dot) ? std::optional(frame) : std::nullopt;
}

std::string_view without_frame(std::string_view name) {
  return frame_in(name) ? name.substr(0, name.rfind('.')) : name;
}

std::string_view without_view(std::string_view name) {
  const std::size_t at = name.find_last_of("@/");
  return at != std::string_view::npos && name[at] == '@' ? name.substr(0, at) : name;
}

GoldenNames list_goldens(const fs::path& folder) {
  GoldenNames names;
  if (!fs::is_directory(folder)) return names;
  for (const std::string_view file : files_below(folder, fs::directory_options::none)) {
    const bool is_hidden = file.starts_with('.') || file.find("/.") != std::string_view::npos;
    if (file.ends_with(".png") && !is_hidden) names.emplace(file.substr(0, file.rfind('.')));
  }
  return names;
}

bool has_golden(const GoldenNames& goldens, const std::string& name) {
  for (auto next = goldens.lower_bound(name); next != goldens.end() && next->starts_with(name);
       ++next) {
    const std::string_view stem = without_frame(*next);
    if (*next == name || stem == name || without_view(stem) == name) return true;
  }
  return false;
}

bool InputNames::contains(std::string_view name) {
  const std::size_t start = name.rfind('/') + 1;
  const std::string_view folder = name.substr(0, start);
  auto entry = by_folder_.find(folder);
  if (entry == by_folder_.end()) entry = by_folder_.emplace(folder, list(folder)).first;
  return entry->second.is_out_of_reach || entry->second.names.contains(name.substr(start));
}

std::optional<std::string_view> InputNames::owner_of(std::string_view golden) {
  if (contains(golden)) return golden;
  const std::string_view stem = without_frame(golden);
  for (const std::string_view name : {stem, without_view(stem)}) {
    if (contains(name)) return name;
  }
  return std::nullopt;
}

InputNames::Listing InputNames::list(const fs::path& below) const {
  Listing listing;
  for (const fs::path& folder : folders_) {
    std::error_code error;
    for (fs::directory_iterator entry(folder / below, error), end; !error && entry != end;
         entry.increment(error)) {
      const fs::path& path = entry->path();
      if (std::error_code unknown; entry->is_directory(unknown)) continue;
      if (has_extension(path.native(), ".json")) {
        listing.names.insert(path.stem());
      } else if (is_model_file(path) || unread_model_format(path)) {
        listing.names.insert(path.filename());
      }
    }
    const bool is_gone =
        error == std::errc::no_such_file_or_directory || error == std::errc::not_a_directory;
    listing.is_out_of_reach |= is_gone ? is_behind_dead_link(folder, below) : bool(error);
  }
  return listing;
}

}  // namespace pinhole
