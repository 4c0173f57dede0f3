#include <tbb/enumerable_thread_specific.h>

#include <algorithm>
#include <memory>

#include "base/fail.hpp"
#include "batch/batch.hpp"
#include "batch/reporting.hpp"
#include "cli/commands/commands.hpp"
#include "cli/options/frame_list.hpp"
#include "cli/options/scene_options.hpp"
#include "cli/options/values.hpp"
#include "cli/shell/console.hpp"
#include "golden/golden_checker.hpp"
#include "golden/golden_names.hpp"
#include "io/models/model_file.hpp"
#include "os/paths.hpp"

namespace pinhole::cli {
namespace fs = std::filesystem;
namespace {

struct CheckCommandOptions : CheckOptions {
  SceneOptions scene;
  Shard shard;
};

std::vector<fs::path> input_folders(const CheckCommandOptions& options) {
  std::vector<fs::path> folders;
  std::ranges::copy_if(options.scene.given.paths, std::back_inserter(folders), is_folder);
  return folders;
}

void check_folders(const CheckCommandOptions& options, std::span<const fs::path> inputs) {
  if (options.golden.empty()) fail("--golden is required: the folder of golden images");
  if (fs::exists(options.golden) && !fs::is_directory(options.golden)) {
    fail("--golden: {} is not a folder", options.golden.string());
  }
  if (is_within(options.golden, options.failures)) {
    fail("the goldens lie in {}, where the images of failures go; choose another with --output",
         options.failures.string());
  }
  if (!options.prune) return;
  if (options.scene.given.paths.size() != 1 || inputs.size() != 1) {
    fail("--prune takes one folder as INPUT, so that it sees every scene");
  }
  if (is_within(inputs.front(), options.golden)) {
    fail("--prune: {} holds the scenes, so not all of its PNGs need be goldens",
         options.golden.string());
  }
}

bool has_golden(const fs::path& folder, const std::string& name, const CheckOptions& options) {
  const std::int64_t frame = options.frames.empty() ? 0 : options.frames.front();
  return !is_absent(folder / (name + ".png")) ||
         !is_absent(folder / (frame_name(name, frame) + ".png"));
}

/// Given scenes/parts where the goldens were made from scenes, `--prune` would remove them all.
void refuse_pruning_from_below(const fs::path& input, const std::vector<Job>& jobs,
                               const CheckOptions& options) {
  fs::path below;
  for (fs::path above = fs::canonical(input); above.has_filename(); above = above.parent_path()) {
    below = above.filename() / below;
    const fs::path folder = options.golden / below;
    const auto is_there = [&](const Job& job) { return has_golden(folder, job.name, options); };
    if (is_absent(input / below) && std::ranges::any_of(jobs, is_there)) {
      fail(
          "--prune: the goldens of {} lie in {}; give that as --golden, or the folder of all the "
          "scenes as INPUT",
          input.string(), folder.string());
    }
  }
}

/// Frame 12 of spin.json and the scene spin.0012.json would have one golden.
void refuse_shared_goldens(const std::vector<Job>& jobs, const CheckOptions& options) {
  std::multimap<std::string_view, const Job*> like_frames;
  for (const Job& job : jobs) {
    if (without_frame(job.name) != job.name) like_frames.emplace(without_frame(job.name), &job);
  }
  for (const Job& job : jobs) {
    const auto [first, last] = like_frames.equal_range(job.name);
    if (first == last) continue;
    std::set<std::string> names;
    try {
      for (const std::int64_t frame : checked_frames(load_job(job, options.run).scene, options)) {
        names.insert(frame_name(job.name, frame));
      }
    } catch (const Error&) {
      continue;  // It fails in its turn, and writes nothing.
    }
    for (auto other = first; other != last; ++other) {
      if (!names.contains(other->second->name)) continue;
      fail("{} and a frame of {} would share the golden {}.png", other->second->label(),
           job.label(), other->second->name);
    }
  }
}

std::vector<Finding> check_jobs(const std::vector<Job>& jobs, const CheckOptions& options,
                                GoldenChecker& checker) {
  std::vector<std::vector<Finding>> by_job(jobs.size());
  tbb::enumerable_thread_specific<Painter> painters(std::cref(options.run));
  const std::vector<std::string> errors =
      for_each_job(jobs, options.run, [&](std::size_t index, const LoadedJob& loaded) {
        by_job[index] = checker.check(loaded, painters.local());
      });
  std::vector<Finding> findings;
  for (std::size_t index = 0; index < jobs.size(); ++index) {
    if (!errors[index].empty()) by_job[index] = {{jobs[index].name, Verdict::error, errors[index]}};
    std::ranges::move(by_job[index], std::back_inserter(findings));
  }
  return findings;
}

/// Lists them, or removes them under `--prune`.
void handle_orphans(std::span<const fs::path> orphans, const CheckOptions& options,
                    GoldenChecker& checker) {
  std::FILE* const stream = options.comparing.json ? stderr : stdout;
  for (const fs::path& orphan : orphans) {
    if (is_within(orphan, options.failures)) continue;
    try {
      checker.check_replaceable(orphan);
    } catch (const Error&) {
      continue;  // A scene uses it as a texture.
    }
    std::error_code error;
    if (options.prune) fs::remove(orphan, error);
    if (error) fail("{}: cannot remove: {}", orphan.string(), error.message());
    fmt::print(stream, "{:<9} {}: it has no scene\n", options.prune ? "removed" : "orphan",
               orphan.string());
  }
}

/// Those that a rule may set for some inputs.
std::vector<Option> tolerance_options(ComparingOptions& comparing) {
  std::vector<Option> list;
  add_comparing_options(list, comparing);
  std::erase_if(list,
                [](const Option& option) { return option.takes_path() || option.key() == "json"; });
  return list;
}

ExitStatus check(CheckCommandOptions& options) {
  // What --update implies is for the scenes, and not for the warnings about the run below.
  const RunOptions as_given = options.scene.run();
  options.run = as_given;
  options.run.strict |= options.update;
  options.compare_for = [&options](const fs::path& input) {
    ComparingOptions own;
    options.scene.configuration.apply(tolerance_options(own), input);
    check_comparing_options(own);
    return own.compare;
  };
  check_comparing_options(options.comparing);
  const std::vector<fs::path> folders = input_folders(options);
  check_folders(options, folders);
  // A scene whose "objects" got misspelt or lost must fail, not drop out of the run. The golden of
  // part.stl does not make a scene of part.stl.json.
  Inputs inputs = options.scene.inputs();
  inputs.was_a_scene = [&](const std::string& name) {
    return !is_model_file(name) && has_golden(options.golden, name, options);
  };
  const std::vector<Job> jobs = find_jobs(inputs, as_given);
  if (options.prune) refuse_pruning_from_below(folders.front(), jobs, options);
  refuse_shared_goldens(jobs, options);
  GoldenChecker checker(options, jobs);
  checker.check_replaceable(options.comparing.html);
  checker.check_replaceable(options.comparing.junit);

  const std::vector<Finding> findings =
      check_jobs(jobs_of_shard(jobs, options.shard), options, checker);
  // Files given one by one say nothing about the other goldens.
  if (!folders.empty() && options.shard.number == 1) {
    handle_orphans(find_orphans(options.golden, folders, jobs), options, checker);
  }
  print_findings(findings, options.comparing, options.scene.quiet);
  const ExitStatus status = conclude("pinhole check", findings, options.comparing);
  if (!options.frames.empty() && checker.animations() == 0) {
    warn(as_given, "--frames had no effect: no scene both moves and has a duration");
  }
  if (checker.unbounded_goldens() > 0) {
    warn(as_given, fmt::format("{} of the goldens record no bounds, so automatic framing could "
                               "hide a moved or rescaled model; remove them and run --update",
                               checker.unbounded_goldens()));
  }
  if (status == ExitStatus::difference && !options.scene.quiet) {
    print_note(
        fmt::format("The new images are in {}; --update accepts them.", options.failures.string()));
  }
  return status;
}

}  // namespace

Command check_command() {
  const auto options = std::make_shared<CheckCommandOptions>();
  std::vector<Option> own{
      path_option("--golden", "DIR", "The folder of golden images (required)", options->golden),
      flag("--update", "Write missing and failing goldens; implies --strict", options->update),
      flag("--prune", "Remove goldens whose scene or model no longer exists", options->prune),
      {"--frames", "LIST",
       "Frames of animated scenes, as 0..59, 1,5,10..20 or 0..100:5 (default: four)",
       [options](const std::string& list) { options->frames = parse_frame_list(list); }},
      path_option("-o,--output", "DIR", "Where the images of failures go (default: out/check)",
                  options->failures)};
  own.push_back(shard_option("inputs", [options](Shard shard) { options->shard = shard; }));
  add_comparing_options(own, options->comparing);
  options->scene.configuration.allow_in_rules(tolerance_options(options->comparing));
  return {"check",
          "Render scenes and compare them with golden images",
          scene_options(options->scene, InputCount::many, std::move(own)),
          {"pinhole check scenes --golden tests/golden --report out/report.html",
           "pinhole check scenes --golden tests/golden --update --prune"},
          [options] { return check(*options); },
          &options->scene.configuration};
}

}  // namespace pinhole::cli
