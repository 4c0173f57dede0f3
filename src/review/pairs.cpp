#include "review/pairs.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <optional>
#include <set>

#include "base/fail.hpp"
#include "base/text.hpp"
#include "batch/folder_search.hpp"
#include "batch/reporting.hpp"
#include "io/models/model_file.hpp"
#include "io/scene/scene_file.hpp"
#include "os/file.hpp"
#include "os/file_status.hpp"
#include "os/paths.hpp"

namespace pinhole {
namespace fs = std::filesystem;
namespace {

/// Most are not read, but an image must be refused by name and never passed over.
constexpr auto kImageExtensions = std::to_array<std::string_view>(
    {".png", ".apng", ".jpg",  ".jpeg", ".jpe",  ".jfif", ".webp", ".bmp", ".dib", ".tga",
     ".gif", ".tif",  ".tiff", ".avif", ".heic", ".heif", ".jxl",  ".jp2", ".j2k", ".exr",
     ".hdr", ".pfm",  ".ppm",  ".pgm",  ".pbm",  ".pnm",  ".pam",  ".qoi", ".psd", ".ico",
     ".dds", ".ktx",  ".ktx2", ".pcx",  ".xpm",  ".dng",  ".svg",  ".svgz"});

/// Folders of screenshots hold other JSON, not all of it well formed.
bool is_scene_file(const fs::path& path) {
  if (path.empty()) return false;
  Bytes text;
  try {
    text = read_file(path, kMaxSceneBytes);
    return scene_references(as_text(text), path.parent_path()).has_value();
  } catch (const Error&) {
    return as_text(text).find("\"objects\"") != std::string_view::npos ||
           as_text(text).find("\"extends\"") != std::string_view::npos;
  }
}

std::optional<PairKind> kind_by_name(const fs::path& path) {
  if (has_image_extension(path)) return PairKind::images;
  if (is_model_file(path) || unread_model_format(path)) return PairKind::models;
  if (extension_of(path) == ".json") return PairKind::scenes;
  return std::nullopt;
}

Pair pair_of_files(const DiffRequest& request) {
  if (!request.output.empty() && !has_extension(request.output.native(), ".png")) {
    fail("--output: expected a name that ends in .png, not '{}'", request.output.string());
  }
  Pair pair{.name = request.actual.string(),
            .files = {request.golden, request.actual},
            .output = request.output};
  // Git names this for the side on which a file was added or removed.
  for (fs::path& file : pair.files) {
    if (file == "/dev/null") file.clear();
  }
  if (request.update && is_absent(request.golden)) pair.files[kGolden].clear();
  if (pair.files[kActual].empty()) pair.name = request.golden.string();
  if (pair.files[kGolden].empty() && pair.files[kActual].empty()) {
    fail("there is nothing to compare");
  }

  const auto kind_of = [](const fs::path& file) {
    return kind_by_name(file).value_or(PairKind::images);
  };
  pair.kind = kind_of(pair.name);
  if (pair.has_both() && kind_of(request.golden) != pair.kind) {
    fail("{} and {} are of different kinds; give two images, two models or two scenes",
         request.golden.string(), request.actual.string());
  }
  if (request.update && pair.kind != PairKind::images) {
    fail("--update replaces only images; the goldens of models and scenes are `pinhole check`'s");
  }
  return pair;
}

void check_folders(const DiffRequest& request) {
  for (const fs::path& folder : {request.golden, request.actual}) {
    if (!request.output.empty() && is_within(request.output, folder)) {
      fail("--output: {} lies in {}, where the next run would compare its images",
           request.output.string(), folder.string());
    }
  }
  if (request.update &&
      is_within(request.golden, request.actual) != is_within(request.actual, request.golden)) {
    fail("--update: one of {} and {} lies in the other", request.golden.string(),
         request.actual.string());
  }
}

/// A glob may match the whole name, or a folder above it.
bool is_named_by(const std::string& typed, fs::path name) {
  const std::string glob = trimmed_glob(typed);
  for (; !name.empty(); name = name.parent_path()) {
    if (matches_glob(glob, name.native())) return true;
  }
  return false;
}

std::map<std::string, Sides<fs::path>> files_by_name(const DiffRequest& request) {
  const Sides<fs::path> folders{request.golden, request.actual};
  std::map<std::string, Sides<fs::path>> by_name;
  for (std::size_t side = 0; side < folders.size(); ++side) {
    if (is_absent(folders[side])) continue;
    for_each_file(
        {folders[side], ""}, request.excludes, HiddenFiles::visit, [&](const FoundFile& file) {
          const bool is_macos_metadata = file.relative.filename().string().starts_with("._");
          if (!is_macos_metadata) by_name[file.relative.string()][side] = file.path;
        });
  }
  // A glob for a whole path fits one side only, and must not leave the other without its pair.
  std::erase_if(by_name, [&](const auto& entry) {
    for (fs::path name = entry.first; !name.empty(); name = name.parent_path()) {
      for (const fs::path& folder : folders) {
        if (is_excluded({folder / name, name}, request.excludes)) return true;
      }
    }
    return false;
  });
  return by_name;
}

void keep_only(std::span<const std::string> globs, std::vector<Pair>& pairs) {
  for (const std::string& glob : globs) {
    if (std::ranges::none_of(pairs,
                             [&](const Pair& pair) { return is_named_by(glob, pair.name); })) {
      fail("--only: no name matches {}; a name is a path below the folders, such as {}",
           in_quotes(glob), in_quotes(pairs.front().name));
    }
  }
  std::erase_if(pairs, [&](const Pair& pair) {
    return std::ranges::none_of(
        globs, [&](const std::string& glob) { return is_named_by(glob, pair.name); });
  });
}

/// A PNG's difference image has its name, and any other's has .png added, more than once if the
/// first belongs to another.
void name_outputs(const fs::path& folder, std::vector<Pair>& pairs) {
  std::set<std::string> taken;
  for (const Pair& pair : pairs) taken.insert(pair.name);
  for (Pair& pair : pairs) {
    std::string name = pair.name;
    if (!has_extension(name, ".png")) {
      while (!taken.insert(name).second) name += ".png";
    }
    pair.output = folder / name;
  }
}

std::vector<Pair> pairs_in_folders(const DiffRequest& request, const RunOptions& run) {
  check_folders(request);
  std::vector<Pair> pairs;
  std::set<std::string> other_kinds;
  std::size_t others = 0;
  for (const auto& [name, files] : files_by_name(request)) {
    const std::optional<PairKind> kind = kind_by_name(name);
    if (kind && (kind != PairKind::scenes || std::ranges::any_of(files, is_scene_file))) {
      pairs.push_back({.name = name, .kind = *kind, .files = files, .is_in_folders = true});
      continue;
    }
    ++others;
    constexpr std::size_t kMostNamed = 8;
    const std::string extension = extension_of(name);
    if (other_kinds.size() < kMostNamed) {
      other_kinds.insert(in_quotes(extension.empty() ? name : "*" + extension));
    }
  }
  if (pairs.empty()) {
    fail("no images, models or scenes in {} or {}", request.golden.string(),
         request.actual.string());
  }
  if (!request.output.empty()) name_outputs(request.output, pairs);
  if (!request.only.empty()) {
    keep_only(request.only, pairs);
  } else if (others > 0) {
    note(run, fmt::format("not compared: {} other than images, models and scenes ({})",
                          counted(others, "file"), fmt::join(other_kinds, ", ")));
  }
  return pairs;
}

}  // namespace

bool has_image_extension(const fs::path& path) {
  return std::ranges::count(kImageExtensions, extension_of(path)) > 0;
}

std::vector<Pair> find_pairs(const DiffRequest& request, const RunOptions& run) {
  const bool will_be_made = request.update && is_absent(request.golden);
  const bool golden_is_folder = is_folder(will_be_made ? request.actual : request.golden);
  if (golden_is_folder != is_folder(request.actual)) {
    const fs::path& other = golden_is_folder ? request.actual : request.golden;
    fail("{}: {}; give two files or two folders", other.string(),
         is_absent(other) ? "no such folder" : "not a folder");
  }
  return golden_is_folder ? pairs_in_folders(request, run) : std::vector{pair_of_files(request)};
}

}  // namespace pinhole
