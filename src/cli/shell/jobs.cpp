#include "cli/shell/jobs.hpp"

#include <fnmatch.h>

#include <algorithm>
#include <cstdio>
#include <set>

#include "base/fail.hpp"
#include "base/parallel.hpp"
#include "base/text.hpp"
#include "cli/shell/console.hpp"
#include "io/models/model_file.hpp"
#include "io/scene/scene_file.hpp"
#include "os/file.hpp"
#include "os/paths.hpp"

namespace pinhole::cli {
namespace fs = std::filesystem;
namespace {

struct Candidate {
  Job job;
  bool is_from_folder = false;
  bool is_other_json = false;
};

bool is_json(const fs::path& path) {
  return has_extension(path.native(), ".json");
}

std::string name_of(fs::path relative) {
  return (is_json(relative) ? relative.replace_extension() : relative).generic_string();
}

std::string read_standard_input() {
  std::string text;
  std::array<char, 1 << 16> block{};
  while (const std::size_t count = std::fread(block.data(), 1, block.size(), stdin)) {
    if (text.size() + count > kMaxSceneBytes) {
      fail("standard input: a scene holds at most {} bytes", kMaxSceneBytes);
    }
    text.append(block.data(), count);
  }
  if (std::ferror(stdin) != 0) fail("cannot read standard input");
  return text;
}

/// A pattern may match the file's name, its path below the folder, or its whole path.
bool is_excluded(const fs::path& path, const fs::path& relative, const SceneOptions& options) {
  return std::ranges::any_of(options.excludes, [&](std::string pattern) {
    if (pattern.starts_with("./")) pattern.erase(0, 2);
    if (pattern.ends_with('/')) pattern.pop_back();
    const auto matches = [&](const fs::path& text) {
      return fnmatch(pattern.c_str(), text.c_str(), 0) == 0;
    };
    return matches(relative.filename()) || matches(relative) || matches(path.lexically_normal());
  });
}

/// `ancestors` are the real paths of the folders above, so that a link back to one ends there.
void search(const fs::path& folder, const fs::path& below, const SceneOptions& options,
            std::set<fs::path>& ancestors, std::vector<Candidate>& found) {
  std::error_code error;
  const auto [visit, is_new] = ancestors.insert(fs::canonical(folder, error));
  if (!is_new) return;
  std::vector<fs::directory_entry> entries(fs::directory_iterator(folder, error), {});
  if (error) fail("{}: cannot read: {}", folder.string(), error.message());
  std::ranges::sort(entries);
  for (const fs::directory_entry& entry : entries) {
    const fs::path relative = below / entry.path().filename();
    // Hidden files are editors' locks, macOS's resource forks and the like.
    if (relative.filename().string().starts_with('.') || is_excluded(entry, relative, options)) {
      continue;
    }
    if (entry.is_directory(error)) {
      search(entry, relative, options, ancestors, found);
    } else if (is_json(relative) || is_model_file(relative)) {
      found.push_back({{entry, name_of(relative)}, true});
    }
  }
  ancestors.erase(visit);
}

std::vector<Candidate> list_candidates(const SceneOptions& options) {
  std::vector<Candidate> found;
  for (const std::string& input : options.inputs) {
    if (input == "-") {
      found.push_back({{input, "stdin", "", std::make_shared<std::string>(read_standard_input())}});
    } else if (is_folder(input)) {
      std::set<fs::path> ancestors;
      search(input, {}, options, ancestors, found);
    } else {
      found.push_back({{input, name_of(fs::path(input).filename())}});
    }
  }
  return found;
}

/// Unset for JSON that is no scene. A broken file has none: its job reports the fault in its turn.
std::optional<std::vector<fs::path>> survey(const Job& job) {
  try {
    if (job.piped_text) return scene_references(*job.piped_text, {});
    if (is_model_file(job.input)) return std::vector<fs::path>();
    return scene_references(as_text(read_file(job.input, kMaxSceneBytes)), job.input.parent_path());
  } catch (const Error&) {
    return std::vector<fs::path>();
  }
}

void find_references(Candidate& candidate, const NameTest& was_a_scene) {
  const auto references = survey(candidate.job);
  if (references) candidate.job.references = *references;
  candidate.is_other_json =
      candidate.is_from_folder && !references && !(was_a_scene && was_a_scene(candidate.job.name));
}

/// Drops what a folder holds beside its scenes and its models that stand alone.
void drop_bystanders(std::vector<Candidate>& candidates, const SceneOptions& options,
                     const NameTest& was_a_scene) {
  parallel_ranges(candidates.size(), 16, [&](std::size_t begin, std::size_t end) {
    for (std::size_t index = begin; index < end; ++index) {
      find_references(candidates[index], was_a_scene);
    }
  });
  std::set<fs::path> referred;
  for (const Candidate& candidate : candidates) {
    for (const fs::path& path : candidate.job.references) referred.insert(real_path(path));
    if (candidate.is_other_json && !options.quiet) {
      print_note(fmt::format("skipped {}: it has no \"objects\"", candidate.job.label()));
    }
  }
  std::erase_if(candidates, [&](const Candidate& candidate) {
    const fs::path& input = candidate.job.input;
    return candidate.is_other_json || (candidate.is_from_folder && is_model_file(input) &&
                                       referred.contains(real_path(input)));
  });
}

void check_model_options(const std::vector<Job>& jobs, const ModelOptions& model) {
  if (!model.views.empty() && (model.azimuth || model.elevation)) {
    fail("--views sets the direction itself; leave out --azimuth and --elevation");
  }
  const auto is_model = [](const Job& job) { return is_model_file(job.input); };
  if (model != ModelOptions() && std::ranges::none_of(jobs, is_model)) {
    fail(
        "--azimuth, --elevation, --zoom, --up, --orthographic, --color, --style and --views are "
        "for model files; a scene file sets its own camera and style");
  }
}

void check_names_differ(const std::vector<Job>& jobs) {
  std::map<std::string, const Job*> by_name;
  for (const Job& job : jobs) {
    const auto [entry, is_new] = by_name.emplace(lower_case(job.name), &job);
    if (!is_new) {
      fail("{} and {} would share the output name '{}'", entry->second->label(), job.label(),
           job.name);
    }
  }
}

}  // namespace

std::vector<Job> find_jobs(const SceneOptions& options, const NameTest& was_a_scene) {
  std::vector<Candidate> candidates = list_candidates(options);
  if (!options.excludes.empty() && std::ranges::none_of(options.inputs, is_folder)) {
    warn(options, "--exclude has no effect: it skips files within folders, and no INPUT is one");
  }
  if (candidates.size() != 1 || candidates.front().is_from_folder) {
    drop_bystanders(candidates, options, was_a_scene);
  }
  if (candidates.empty()) fail("found no scenes or models in {}", options.inputs.front());

  std::vector<Job> jobs;
  for (const Candidate& candidate : candidates) {
    if (options.model.views.empty() || !is_model_file(candidate.job.input)) {
      jobs.push_back(candidate.job);
      continue;
    }
    for (const std::string& view : options.model.views) {
      jobs.push_back({candidate.job.input, candidate.job.name + "@" + view, view});
    }
  }
  check_model_options(jobs, options.model);
  check_names_differ(jobs);
  return jobs;
}

std::vector<fs::path> references_of(const Job& job) {
  return survey(job).value_or(std::vector<fs::path>());
}

Job find_one_job(const SceneOptions& options) {
  if (is_folder(options.inputs.front())) {
    fail("{}: this command takes one scene or model file, not a folder", options.inputs.front());
  }
  if (options.model.views.size() > 1) fail("--views: this command takes one view");
  return find_jobs(options).front();
}

}  // namespace pinhole::cli
