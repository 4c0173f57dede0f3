#include "batch/jobs.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cstdio>
#include <set>

#include "base/fail.hpp"
#include "base/parallel.hpp"
#include "base/text.hpp"
#include "batch/folder_search.hpp"
#include "batch/reporting.hpp"
#include "io/models/model_file.hpp"
#include "io/scene/scene_file.hpp"
#include "os/file.hpp"
#include "os/paths.hpp"
#include "view/model_look.hpp"
#include "view/option_table.hpp"

namespace pinhole {
namespace fs = std::filesystem;
namespace {

struct Candidate {
  Job job;
  bool is_from_folder = false;
  bool is_other_json = false;
  std::vector<std::string> views = {};
};

std::string name_of(fs::path relative) {
  return (has_extension(relative.native(), ".json") ? relative.replace_extension() : relative)
      .generic_string();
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

/// A model may read from the folder that it was found in.
Job job_for(const FoundFile& file, const fs::path& folder, const Inputs& inputs) {
  Job job{file.path, name_of(file.relative),
          inputs.options_for ? inputs.options_for(file.path) : inputs.options};
  if (!folder.empty()) job.options.allow.push_back(folder);
  return job;
}

std::vector<Candidate> list_candidates(const Inputs& inputs, const RunOptions& run) {
  std::vector<Candidate> found;
  for (const fs::path& input : inputs.paths) {
    if (input == "-") {
      found.push_back({job_for({input, "stdin"}, {}, inputs)});
      found.back().job.piped_text = std::make_shared<std::string>(read_standard_input());
      continue;
    }
    const auto root = std::ranges::find_if(inputs.roots, [&](const fs::path& folder) {
      return path_below({&folder, 1}, input).has_value();
    });
    const bool has_root = root != inputs.roots.end();
    const std::optional<fs::path> below = path_below(inputs.roots, input);
    if (!is_folder(input)) {
      found.push_back(
          {job_for({input, below.value_or(input.filename())}, has_root ? *root : "", inputs)});
      continue;
    }
    const FolderContents contents = search_folder({input, below.value_or("")}, inputs.excludes);
    for (const FoundFile& file : contents.inputs) {
      found.push_back({job_for(file, has_root ? *root : input, inputs), true});
    }
    for (const fs::path& file : contents.unread) {
      warn(run, fmt::format("skipped {}: pinhole does not read {} files; export it as glTF, or "
                            "pass over it with --exclude",
                            file.string(), unread_model_format(file).value_or("such")));
    }
  }
  return found;
}

/// Empty for a model, and for a file that cannot be read.
std::string scene_text(const Job& job) try {
  if (job.piped_text) return *job.piped_text;
  if (is_model_file(job.input)) return {};
  return std::string(as_text(read_file(job.input, kMaxSceneBytes)));
} catch (const Error&) {
  return {};
}

/// Unset for JSON that is no scene. A broken file has none: its job reports the fault in its turn.
std::optional<std::vector<fs::path>> references_in(std::string_view text, const Job& job) try {
  return text.empty() ? std::vector<fs::path>() : scene_references(text, job.input.parent_path());
} catch (const Error&) {
  return std::vector<fs::path>();
}

/// A model's views, or a scene itself and then its variants. "" is the input as it is.
std::vector<std::string> views_in(std::string_view text, const Job& job) try {
  const ModelOptions& model = job.options.model;
  if (is_model_file(job.input) && !model.views.empty() && !model.sheet) return model.views;
  // Most scenes have none, and a large one is not worth parsing twice.
  const auto has = [&](std::string_view word) { return text.find(word) != std::string_view::npos; };
  if (!has("\"variants\"") && !has("\"extends\"") && !has("\\u")) return {""};
  std::vector<std::string> views = scene_variant_names(text, job.input.parent_path());
  views.emplace(views.begin());
  return views;
} catch (const Error&) {
  return {""};  // That job reports the fault in its turn.
}

void look_into(Candidate& candidate, const Inputs& inputs, bool is_alone) {
  Job& job = candidate.job;
  const std::string text = scene_text(job);
  candidate.views = views_in(text, job);
  if (is_alone) return;
  const auto references = references_in(text, job);
  if (references) job.references = *references;
  candidate.is_other_json = candidate.is_from_folder && !references &&
                            !(inputs.was_a_scene && inputs.was_a_scene(job.name));
}

/// Drops from what folders hold the JSON that is no scene, and the models that scenes use.
void drop_bystanders(std::vector<Candidate>& candidates, const Inputs& inputs,
                     const RunOptions& run) {
  std::set<fs::path> referred;
  for (const Candidate& candidate : candidates) {
    for (const fs::path& path : candidate.job.references) referred.insert(real_path(path));
    if (candidate.is_other_json) {
      note(run, fmt::format("skipped {}: it has no \"objects\"", candidate.job.label()));
    }
  }
  std::erase_if(candidates, [&](const Candidate& candidate) {
    const fs::path& input = candidate.job.input;
    return candidate.is_other_json ||
           (candidate.is_from_folder && is_model_file(input) &&
            referred.contains(real_path(input)) &&
            !(inputs.stands_alone && inputs.stands_alone(candidate.job.name)));
  });
}

void check_options_apply(const std::vector<Job>& jobs, const ModelOptions& model) {
  check_model_options(model);
  const auto is_model = [](const Job& job) { return is_model_file(job.input); };
  if (model != ModelOptions() && std::ranges::none_of(jobs, is_model)) {
    fail("{}: only for model files; a scene file sets its own camera and style",
         fmt::join(model_options_given(model), ", "));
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

std::vector<Job> find_jobs(const Inputs& inputs, const RunOptions& run) {
  if (inputs.paths.empty()) fail("there are no inputs");
  std::vector<Candidate> candidates = list_candidates(inputs, run);
  const bool is_alone = candidates.size() == 1 && !candidates.front().is_from_folder;
  with_threads(is_alone ? 0 : run.threads, [&] {
    parallel_ranges(candidates.size(), 16, [&](std::size_t begin, std::size_t end) {
      for (std::size_t k = begin; k < end; ++k) look_into(candidates[k], inputs, is_alone);
    });
  });
  drop_bystanders(candidates, inputs, run);
  if (candidates.empty()) fail("found no scenes or models in {}", inputs.paths.front().string());

  std::vector<Job> jobs;
  jobs.reserve(candidates.size());
  for (Candidate& candidate : candidates) {
    for (const std::string& view : candidate.views) {
      const bool is_last = &view == &candidate.views.back();
      Job& job = jobs.emplace_back(is_last ? std::move(candidate.job) : Job(candidate.job));
      job.name += view.empty() ? "" : "@" + view;
      job.view = view;
    }
  }
  check_options_apply(jobs, inputs.options.model);
  check_names_differ(jobs);
  return jobs;
}

Job find_one_job(const Inputs& inputs, const RunOptions& run) {
  if (inputs.paths.size() != 1) fail("this command takes one scene or model file");
  if (is_folder(inputs.paths.front())) {
    fail("{}: this command takes one scene or model file, not a folder",
         inputs.paths.front().string());
  }
  const std::vector<Job> jobs = find_jobs(inputs, run);
  if (jobs.size() > 1 && is_model_file(jobs.front().input)) {
    fail("--views: this command takes one view");
  }
  return jobs.front();
}

void check_shard(Shard shard) {
  if (shard.number < 1 || shard.number > shard.count) {
    fail("there is no shard {} of {}", shard.number, shard.count);
  }
}

std::vector<Job> jobs_of_shard(std::span<const Job> jobs, Shard shard) {
  check_shard(shard);
  std::vector<Job> share;
  std::int64_t input = 0;
  for (std::size_t index = 0; index < jobs.size(); ++index) {
    if (index > 0 && jobs[index].input != jobs[index - 1].input) ++input;
    if (input % shard.count == shard.number - 1) share.push_back(jobs[index]);
  }
  return share;
}

std::vector<fs::path> references_of(const Job& job) {
  return references_in(scene_text(job), job).value_or(std::vector<fs::path>());
}

std::optional<fs::path> path_below(std::span<const fs::path> roots, const fs::path& path) {
  for (const fs::path& root : roots) {
    if (!is_folder(root)) continue;
    // A link keeps its own name, as it does in a search.
    const fs::path typed = fs::absolute(path).lexically_normal();
    const fs::path name = is_folder(path) ? "" : typed.filename();
    for (const fs::path& relative :
         {typed.lexically_relative(fs::absolute(root).lexically_normal()),
          (real_path(name.empty() ? typed : typed.parent_path()) / name)
              .lexically_relative(real_path(root))}) {
      if (!relative.empty() && *relative.begin() != "..") return relative == "." ? "" : relative;
    }
  }
  return std::nullopt;
}

}  // namespace pinhole
