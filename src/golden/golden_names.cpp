#include "golden/golden_names.hpp"

#include <algorithm>
#include <map>

#include "base/fail.hpp"
#include "base/text.hpp"
#include "os/paths.hpp"

namespace pinhole {
namespace fs = std::filesystem;
namespace {

std::string_view without_view(std::string_view name) {
  const std::size_t at = name.find_last_of("@/");
  return at != std::string_view::npos && name[at] == '@' ? name.substr(0, at) : name;
}

/// Which names have a scene or model. It asks the file system and not the jobs, so that an input
/// that is excluded, broken or now part of a scene keeps its goldens.
class InputNames {
 public:
  explicit InputNames(std::span<const fs::path> folders) : folders_(folders) {}

  bool contains(const fs::path& name) {
    const auto [entry, is_new] = by_folder_.try_emplace(name.parent_path());
    if (is_new) {
      for (const fs::path& folder : folders_) list(folder / name.parent_path(), entry->second);
    }
    return entry->second.contains(name.filename()) ||
           std::ranges::any_of(
               folders_, [&](const fs::path& folder) { return is_out_of_reach(folder, name); });
  }

 private:
  /// Behind a link that leads nowhere just now, as to a disk that is not mounted.
  static bool is_out_of_reach(fs::path path, const fs::path& name) {
    for (const fs::path& part : name.parent_path()) {
      path /= part;
      std::error_code unknown;
      if (fs::is_symlink(path, unknown) && !fs::exists(path, unknown)) return true;
    }
    return false;
  }

  static void list(const fs::path& folder, std::set<fs::path>& names) {
    if (!fs::is_directory(folder)) return;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
      const fs::path& path = entry.path();
      std::error_code unknown;
      if (entry.is_directory(unknown)) continue;
      names.insert(has_extension(path.native(), ".json") ? path.stem() : path.filename());
    }
  }

  std::span<const fs::path> folders_;
  std::map<fs::path, std::set<fs::path>> by_folder_;
};

}  // namespace

std::string frame_name(std::string_view name, std::int64_t frame) {
  return fmt::format("{}.{:04}", name, frame);
}

std::string_view without_frame(std::string_view name) {
  const std::size_t dot = name.find_last_not_of("0123456789");
  const bool is_frame = dot != std::string_view::npos && name[dot] == '.' && name.size() - dot > 4;
  return is_frame ? name.substr(0, dot) : name;
}

std::vector<fs::path> find_orphans(const fs::path& golden_folder,
                                   std::span<const fs::path> input_folders,
                                   std::span<const Job> jobs) {
  if (!fs::is_directory(golden_folder)) return {};
  std::set<std::string_view> job_names;
  for (const Job& job : jobs) job_names.insert({job.name, without_view(job.name)});
  InputNames input_names(input_folders);
  const auto has_scene = [&](std::string_view name) {
    return job_names.contains(name) || input_names.contains(name);
  };

  std::vector<fs::path> orphans;
  for (const std::string_view file : files_below(golden_folder, fs::directory_options::none)) {
    const bool is_hidden = file.starts_with('.') || file.find("/.") != std::string_view::npos;
    if (!has_extension(file, ".png") || is_hidden) continue;
    const std::string_view name = file.substr(0, file.rfind('.'));
    const std::array readings{name, without_frame(name), without_view(without_frame(name))};
    if (std::ranges::none_of(readings, has_scene)) orphans.push_back(golden_folder / file);
  }
  return orphans;
}

}  // namespace pinhole
