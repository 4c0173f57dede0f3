#include "golden/golden_index.hpp"

#include <algorithm>

#include "base/fail.hpp"
#include "base/text.hpp"
#include "batch/folder_search.hpp"
#include "batch/jobs.hpp"
#include "os/file_status.hpp"
#include "os/paths.hpp"

namespace pinhole {
namespace fs = std::filesystem;
namespace {

/// Every folder that names start from.
std::vector<fs::path> naming_folders(const Inputs& inputs) {
  std::set<fs::path> folders(inputs.roots.begin(), inputs.roots.end());
  for (const fs::path& input : inputs.paths) {
    if (input == "-" || path_below(inputs.roots, input)) continue;
    folders.insert(is_folder(input) ? input : input.parent_path() / ".");
  }
  return {folders.begin(), folders.end()};
}

/// How the names start of all that the folders among the inputs hold. A file that is given by
/// itself says nothing about other goldens.
std::vector<std::string> covered_starts(const Inputs& inputs) {
  std::vector<std::string> starts;
  for (const fs::path& input : inputs.paths) {
    if (is_folder(input)) starts.push_back(path_below(inputs.roots, input).value_or("") / "");
  }
  return starts;
}

/// The glob may give the input's name or path, the last part of either, a folder above it, or the
/// file name of one of its goldens.
bool matches_loosely(std::string glob, std::string_view name, const fs::path& input) {
  if (glob.ends_with(".png")) glob.erase(glob.rfind('.'));
  if (glob.ends_with('/')) glob.pop_back();
  const std::array globs{glob, glob + "/*", std::string(without_frame(glob))};
  const std::array names{name, without_frame(name), without_view(without_frame(name))};
  return std::ranges::any_of(names, [&](std::string_view form) {
    return is_excluded({input.empty() ? fs::path(form) : input, form}, globs);
  });
}

}  // namespace

std::string_view input_name(const Job& job) {
  return job.view.empty()
             ? job.name
             : std::string_view(job.name).substr(0, job.name.size() - job.view.size() - 1);
}

GoldenIndex index_goldens(const GoldenNames& goldens, const Inputs& inputs,
                          std::span<const Job> jobs) {
  GoldenIndex index;
  std::set<std::string_view> checked_inputs;
  for (const Job& job : jobs) {
    index.job_names.insert(job.name);
    checked_inputs.insert(input_name(job));
  }
  InputNames input_names(naming_folders(inputs));
  const std::vector<std::string> starts = covered_starts(inputs);

  for (const std::string& golden : goldens) {
    if (index.job_names.contains(golden)) continue;
    // The longest reading wins: spin.0010.json is a scene of its own, and no frame of spin.json.
    const std::string_view stem = without_frame(golden);
    const std::array<std::string_view, 3> readings{golden, stem, without_view(stem)};
    const auto* const owner = std::ranges::find_if(readings, [&](std::string_view name) {
      return index.job_names.contains(name) || checked_inputs.contains(name) ||
             input_names.contains(name);
    });
    const std::optional<std::int64_t> frame = frame_in(golden);
    if (owner == readings.end()) {
      const auto covers = [&](const std::string& start) { return golden.starts_with(start); };
      if (std::ranges::any_of(starts, covers)) index.orphans.push_back(golden);
    } else if (frame && *owner == stem && index.job_names.contains(stem)) {
      index.frames[std::string(stem)].push_back(*frame);
    } else if (checked_inputs.contains(*owner)) {
      index.other_views[std::string(*owner)].push_back(golden);
    }
  }
  return index;
}

void keep_only(std::span<const std::string> globs, std::vector<Job>& jobs,
               std::vector<std::string>& orphans) {
  if (globs.empty()) return;
  std::set<std::string> kept;
  const auto keep = [&](const auto& matches) {
    bool has_match = false;
    const auto try_name = [&](const std::string& name, const fs::path& input) {
      if (!matches(name, input)) return;
      kept.insert(name);
      has_match = true;
    };
    for (const Job& job : jobs) try_name(job.name, job.input);
    for (const std::string& orphan : orphans) try_name(orphan, {});
    return has_match;
  };
  // Whole names come first, so that the command which accepts `a` leaves `parts/a` alone.
  for (const std::string& glob : globs) {
    if (!keep([&](const std::string& name, const fs::path&) { return matches_glob(glob, name); }) &&
        !keep([&](const std::string& name, const fs::path& input) {
          return matches_loosely(glob, name, input);
        })) {
      fail("--only: no input or golden is named {}", in_quotes(glob));
    }
  }
  std::erase_if(jobs, [&](const Job& job) { return !kept.contains(job.name); });
  std::erase_if(orphans, [&](const std::string& name) { return !kept.contains(name); });
}

}  // namespace pinhole
