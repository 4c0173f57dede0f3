#include "pinhole/check.hpp"

#include <tbb/enumerable_thread_specific.h>

#include <algorithm>

#include "base/fail.hpp"
#include "base/text.hpp"
#include "batch/batch.hpp"
#include "batch/reporting.hpp"
#include "diff/report.hpp"
#include "golden/input_roots.hpp"
#include "golden/job_checker.hpp"
#include "golden/renames.hpp"
#include "io/images/png_chunks.hpp"
#include "io/models/model_file.hpp"
#include "os/paths.hpp"

namespace pinhole {
namespace fs = std::filesystem;
namespace {

/// Whether an input folder lies in that of the goldens, whose PNGs may then be textures too.
bool goldens_hold_inputs(const Inputs& inputs, const CheckRequest& request) {
  return std::ranges::any_of(inputs.paths, [&](const fs::path& input) {
    return is_folder(input) && is_within(input, request.golden);
  });
}

void check_request(const Inputs& inputs, const CheckRequest& request) {
  if (request.golden.empty()) fail("--golden is required: the folder of golden images");
  if (fs::exists(request.golden) && !fs::is_directory(request.golden)) {
    fail("--golden: {} is not a folder", request.golden.string());
  }
  if (is_within(request.golden, request.failures)) {
    fail("the goldens lie in {}, where the images of failures go; choose another with --output",
         request.failures.string());
  }
  if (!request.prune) return;
  if (request.only.empty() && std::ranges::none_of(inputs.paths, is_folder)) {
    fail("--prune takes a folder as INPUT, so that it sees every scene");
  }
  if (goldens_hold_inputs(inputs, request)) {
    fail("--prune: {} holds the scenes, so not all of its PNGs need be goldens",
         request.golden.string());
  }
}

std::vector<Job> find_checked_jobs(Inputs inputs, const GoldenNames& goldens,
                                   const RunOptions& run) {
  // What has a golden must not drop out of the run: a scene whose "objects" got lost, or a model
  // that a scene has begun to use. The golden of part.stl does not make a scene of part.stl.json.
  inputs.was_a_scene = [&](const std::string& name) {
    return !is_model_file(name) && has_golden(goldens, name);
  };
  inputs.stands_alone = [&](const std::string& name) { return has_golden(goldens, name); };
  return find_jobs(inputs, run);
}

class Checker {
 public:
  Checker(const Inputs& inputs, const CheckRequest& request, const RunOptions& run,
          const GoldenNames& goldens)
      : request_(request),
        run_(run),
        has_folder_(std::ranges::any_of(inputs.paths, is_folder)),
        is_mixed_with_inputs_(goldens_hold_inputs(inputs, request)),
        all_jobs_(find_checked_jobs(inputs, goldens, run)),
        index_(index_goldens(goldens, inputs, all_jobs_)),
        files_(request, all_jobs_) {}

  Report check() && {
    for (const fs::path& report :
         {request_.reports.html, request_.reports.junit, request_.reports.markdown}) {
      files_.check_replaceable(report);
    }
    std::erase_if(index_.orphans, [&](const std::string& name) { return !is_golden(name); });
    std::vector<std::string> orphans = index_.orphans;
    std::vector<Job> jobs = all_jobs_;
    keep_only(request_.only, jobs, orphans);
    if (request_.shard.count != 1 || request_.shard.number != 1) {
      jobs = jobs_of_shard(jobs, request_.shard);
    }

    std::vector<JobOutcome> outcomes = check_jobs(jobs);
    const GoldenNames renamed = find_renames(outcomes, {request_, run_, index_, files_});
    for (std::size_t k = 0; k < jobs.size(); ++k) add_outcome(jobs[k], outcomes[k]);
    for (const std::string& name : orphans) {
      if (request_.shard.number == 1 && !renamed.contains(name)) add_orphan(name);
    }
    note_what_was_not_compared(jobs, outcomes);
    report_.accept_all = accept_all();
    return std::move(report_);
  }

 private:
  bool is_golden(const std::string& name) {
    if (!files_.can_be_golden(name)) return false;
    if (!is_mixed_with_inputs_) return true;
    const std::optional<Record> record = files_.record_of(name);
    return record && (!record->version.empty() || record->bounds);
  }

  std::vector<JobOutcome> check_jobs(const std::vector<Job>& jobs) {
    // An update must not store a picture that came with a warning.
    RunOptions run = run_;
    run.strict = run.strict || request_.update;
    const CheckContext context{request_, run, index_, files_};
    std::vector<JobOutcome> outcomes(jobs.size());
    tbb::enumerable_thread_specific<Painter> painters(std::cref(run));
    const std::vector<std::string> errors =
        for_each_job(jobs, run, [&](std::size_t k, const LoadedJob& loaded) {
          outcomes[k] = check_job(loaded, context, painters.local());
          const auto others = index_.other_views.find(loaded.job.name);
          if (loaded.model_scene || others == index_.other_views.end()) return;
          for (const std::string& name : others->second) {
            outcomes[k].leftovers.push_back({name, "its scene has no such variant"});
          }
        });
    for (std::size_t k = 0; k < jobs.size(); ++k) {
      if (!errors[k].empty()) outcomes[k] = {{{jobs[k].name, Verdict::error, errors[k]}}};
    }
    return outcomes;
  }

  ShellCommand command_with(std::initializer_list<std::string> words) const {
    return with_words(request_.command, words);
  }

  void add_outcome(const Job& job, JobOutcome& outcome) {
    std::erase_if(outcome.leftovers, [&](const Leftover& left) { return !is_golden(left.name); });
    const std::string glob = as_literal_glob(job.name);
    // A shorter animation is one change, though it also leaves goldens behind.
    const bool prunes =
        !outcome.leftovers.empty() && !request_.allow_orphans && !is_mixed_with_inputs_;
    for (Finding& finding : outcome.findings) {
      if (finding.failed() && finding.verdict != Verdict::error) {
        finding.accept = prunes ? command_with({"--only", glob, "--update", "--prune"})
                                : command_with({"--only", glob, "--update"});
      }
      report_.findings.push_back(std::move(finding));
    }
    for (const Leftover& leftover : outcome.leftovers) add_leftover(leftover, glob);
  }

  /// For a frame, the command that prunes it takes all of that animation's frames.
  void add_orphan(const std::string& name) {
    add_leftover({name, "it has no input"},
                 frame_in(name) ? as_literal_glob(without_frame(name)) + ".[0-9][0-9][0-9][0-9]*"
                                : as_literal_glob(name));
  }

  /// `glob` is what `--only` needs to choose it.
  void add_leftover(const Leftover& leftover, const std::string& glob) {
    const fs::path path = files_.path_of(leftover.name);
    Finding finding{.name = leftover.name,
                    .verdict = Verdict::orphan,
                    .message = fmt::format("{}: {}", path.string(), leftover.cause),
                    .updated = request_.prune,
                    .allowed = request_.allow_orphans,
                    .accept = command_with({"--only", glob, "--prune"})};
    if (is_mixed_with_inputs_) finding.accept = {"rm", "--", path.string()};
    if (!request_.reports.html.empty() && files_.record_of(leftover.name)) {
      finding.golden_png = read_file(path, kMaxImageFileBytes);
    }
    if (request_.prune) files_.remove(leftover.name);
    report_.findings.push_back(std::move(finding));
  }

  ShellCommand accept_all() const {
    ShellCommand command = command_with({"--update"});
    if (command.empty()) return command;
    const bool has_orphans = std::ranges::any_of(report_.findings, [](const Finding& finding) {
      return finding.verdict == Verdict::orphan && finding.failed();
    });
    if (has_orphans && is_mixed_with_inputs_) return {};
    if (has_orphans) command.emplace_back("--prune");
    if (has_orphans && request_.only.empty() && !has_folder_) {
      command.insert(command.end(), {"--only", "*"});
    }
    for (const std::string& glob : request_.only) command.insert(command.end(), {"--only", glob});
    if (request_.shard.count > 1) {
      command.insert(command.end(), {"--shard", fmt::format("{}/{}", request_.shard.number,
                                                            request_.shard.count)});
    }
    return command;
  }

  void note_what_was_not_compared(const std::vector<Job>& jobs,
                                  const std::vector<JobOutcome>& outcomes) const {
    std::size_t without_record = 0;
    std::size_t scenes_without_views = 0;
    std::set<std::string_view> other_views;
    for (std::size_t k = 0; k < jobs.size(); ++k) {
      without_record += outcomes[k].goldens_without_record;
      const auto others = index_.other_views.find(input_name(jobs[k]));
      if (!is_model_file(jobs[k].input)) {
        scenes_without_views += jobs[k].options.model.views.empty() ? 0 : 1;
      } else if (others != index_.other_views.end()) {
        other_views.insert(others->second.begin(), others->second.end());
      }
    }
    if (scenes_without_views > 0) {
      note(run_, fmt::format("--views is for model files, so it was not applied to {}",
                             counted(scenes_without_views, "scene")));
    }
    if (!other_views.empty()) {
      note(run_, fmt::format("not compared: {} of other --views, such as {}",
                             counted(other_views.size(), "golden"),
                             files_.path_of(*other_views.begin()).string()));
    }
    const bool is_whole_run = jobs.size() == all_jobs_.size();
    if (!request_.rules.frames.empty() && is_whole_run &&
        std::ranges::none_of(outcomes, &JobOutcome::is_animation)) {
      warn(run_, "--frames had no effect: no scene moves, and a model's survey chooses its own");
    }
    if (without_record > 0) {
      warn(run_,
           fmt::format(
               "{} of the goldens record no bounds, so automatic framing could hide a moved or "
               "rescaled model; --update restores them",
               without_record));
    }
  }

  const CheckRequest& request_;
  const RunOptions& run_;
  bool has_folder_;
  bool is_mixed_with_inputs_;
  std::vector<Job> all_jobs_;
  GoldenIndex index_;
  GoldenFiles files_;
  Report report_{"pinhole check"};
};

}  // namespace

Report check_files(Inputs inputs, const CheckRequest& request, const RunOptions& run) {
  check_request(inputs, request);
  const GoldenNames goldens = list_goldens(request.golden);
  for (fs::path& root : infer_roots(inputs, request, goldens)) {
    inputs.roots.push_back(std::move(root));
  }
  return Checker(inputs, request, run, goldens).check();
}

}  // namespace pinhole
