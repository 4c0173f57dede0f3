#include <algorithm>
#include <memory>

#include "base/fail.hpp"
#include "cli/commands/commands.hpp"
#include "cli/options/scene_options.hpp"
#include "cli/options/values.hpp"
#include "cli/shell/comparing.hpp"
#include "cli/shell/threads.hpp"
#include "diff/text_report.hpp"
#include "os/paths.hpp"
#include "pinhole/diff.hpp"

namespace pinhole::cli {
namespace fs = std::filesystem;
namespace {

using Text = const std::string&;

struct DiffOptions {
  DiffRequest request;
  ComparingOptions comparing;
  SceneOptions scene;  ///< For pinhole.toml and the printing.
};

void append(std::vector<Option>& list, std::vector<Option> more) {
  std::ranges::move(more, std::back_inserter(list));
}

/// Those that decide a pair's verdict, which a rule in pinhole.toml may set.
std::vector<Option> pair_options(PairOptions& options) {
  std::vector<Option> list = forgiving_options(options.compare);
  list.push_back(
      flag("--ignore-profile", "Forgive a change of colour profile", options.ignore_profile));
  list.push_back(flag("--flip-y", "Turn the second image upside down first", options.flip_y));
  list.push_back(
      {"--bounds-tolerance", "R", "Let a model's bounds move by this share of their longest side",
       [&options](Text share) { options.bounds_tolerance = parse_number(share, 0, 1); }});
  append(list, view_options(options.view));
  std::erase_if(list, [](const Option& option) { return option.key() == "sheet"; });
  return list;
}

Option exclude_option(std::vector<std::string>& globs) {
  return {"--exclude", "GLOB", "In folders, skip the files and folders that match; may repeat",
          [&globs](Text glob) { globs.push_back(glob); }, true};
}

/// The command as it was typed, less all that changes no verdict.
ShellCommand command_again(const DiffOptions& options) {
  const auto operand = [](const fs::path& path) {
    return (path.native().starts_with('-') ? "./" : "") + path.string();
  };
  ShellCommand words{"pinhole", "diff", operand(options.request.golden),
                     operand(options.request.actual)};
  DiffRequest unused;
  std::vector<Option> kept = pair_options(unused.options);
  kept.push_back(exclude_option(unused.excludes));
  append(kept, Configuration::config_options());
  for (Option& option : kept) {
    option.take = [&words, name = "--" + option.key(), is_flag = option.is_flag()](Text value) {
      words.push_back(value.starts_with('-') ? fmt::format("{}={}", name, value) : name);
      if (!is_flag && !value.starts_with('-')) words.push_back(value);
    };
  }
  options.scene.configuration.apply_typed(kept);
  return words;
}

ExitStatus diff(DiffOptions& options) {
  DiffRequest& request = options.request;
  const Configuration& configuration = options.scene.configuration;
  const bool of_folders = is_folder(request.golden) || is_folder(request.actual);
  for (const std::string_view key : {"only", "exclude"}) {
    if (!of_folders && configuration.is_typed(key)) fail("--{} is for two folders", key);
  }
  check_forgiving_options(request.options.compare);
  request.options_for = [&](const fs::path& golden) {
    PairOptions of_pair{.compare = {.list = request.options.compare.list}};
    configuration.apply(pair_options(of_pair), golden);
    return of_pair;
  };
  request.reports = options.comparing;
  request.command = command_again(options);
  const bool lacks_a_file =
      is_absent(request.actual) || (is_absent(request.golden) && !request.update);

  const Report report = diff_paths(request, options.scene.run());
  const bool json = options.comparing.json;
  const bool quiet = options.scene.quiet;
  if (of_folders) {
    fmt::print("{}", json ? json_report(report) : text_report(report, quiet));
    return exit_status(report);
  }
  const Finding& finding = report.findings.front();
  const ExitStatus status = lacks_a_file ? ExitStatus::error : exit_status(report);
  if (json || status != ExitStatus::error) {
    fmt::print("{}", json ? json_report(finding) : text_report(finding, quiet));
  }
  return status;
}

}  // namespace

Command diff_command() {
  const auto options = std::make_shared<DiffOptions>();
  DiffRequest& request = options->request;
  std::vector<Option> list{
      path_option("GOLDEN", "", "The expected image, model or scene, or a folder of them",
                  request.golden),
      path_option("ACTUAL", "", "The file or folder to compare with it", request.actual),
      path_option("-o,--output", "PATH",
                  "Write the difference image; for folders, a folder with one for each failure",
                  request.output),
      flag("--update", "Replace the missing and failing images of GOLDEN", request.update),
      {"--only", "GLOB", "In folders, just the names that match; may repeat",
       [&request](Text glob) { request.only.push_back(glob); }, true},
      exclude_option(request.excludes),
      {"--list", "N", "Print the first N differing pixels with both values", [&request](Text n) {
         request.options.compare.list = parse_integer(n, 0, kMaxImagePixels);
       }}};
  append(list, report_options(options->comparing));
  append(list, pair_options(request.options));
  append(list, Configuration::config_options());
  list.push_back(threads_option());
  list.push_back(flag("--strict", "Turn warnings into errors", options->scene.strict));
  list.push_back(flag("-q,--quiet", "Print only failures", options->scene.quiet));
  options->scene.configuration.allow_in_rules(pair_options(request.options));
  return {"diff",
          "Compare two images, models or scenes, or two folders of them",
          std::move(list),
          {"pinhole diff golden.png actual.png -o difference.png",
           "pinhole diff golden/ actual/ --edges --report report.html",
           "pinhole diff old.glb new.glb --report report.html"},
          [options] { return diff(*options); },
          &options->scene.configuration};
}

}  // namespace pinhole::cli
