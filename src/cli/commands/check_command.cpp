#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <memory>

#include "cli/commands/commands.hpp"
#include "cli/options/frame_list.hpp"
#include "cli/options/scene_options.hpp"
#include "cli/options/values.hpp"
#include "cli/shell/comparing.hpp"
#include "cli/shell/console.hpp"
#include "pinhole/check.hpp"

namespace pinhole::cli {
namespace fs = std::filesystem;
namespace {

using Text = const std::string&;

/// What a rule in pinhole.toml may set for some of the inputs.
struct RuleOptions {
  ComparingOptions comparing;
  double bounds_tolerance = kRoundingTolerance;
  std::vector<std::int64_t> frames;

  InputRules rules() const {
    check_comparing_options(comparing);
    return {{comparing.compare, bounds_tolerance}, frames};
  }
};

struct CheckCommandOptions : RuleOptions {
  CheckRequest request;
  SceneOptions scene;
};

std::vector<Option> judging_options(RuleOptions& options) {
  std::vector<Option> list{
      {"--frames", "LIST",
       "The frames of animations to store, as 0..59, 1,5,10..20 or 0..100:5 (default: four)",
       [&options](Text text) { options.frames = parse_frame_list(text); }},
      {"--bounds-tolerance", "R", "Let the bounds move by this share of their longest side",
       [&options](Text text) { options.bounds_tolerance = parse_number(text, 0, 1); }}};
  add_comparing_options(list, options.comparing);
  return list;
}

std::vector<Option> rule_options(RuleOptions& options) {
  std::vector<Option> list = judging_options(options);
  std::erase_if(list,
                [](const Option& option) { return option.takes_path() || option.key() == "json"; });
  return list;
}

/// The command line, without what chooses among the inputs or has no bearing on the goldens.
ShellCommand repeatable_command(const GivenOptions& typed) {
  constexpr auto kLeftOut =
      std::to_array<std::string_view>({"only", "shard", "update", "prune", "json", "report",
                                       "junit", "markdown", "quiet", "stats", "threads", "simd"});
  ShellCommand command{"pinhole", "check"};
  for (const GivenOption& option : typed) {
    if (std::ranges::count(kLeftOut, option.key) > 0) continue;
    if (option.is_on) command.push_back("--" + option.key);
    for (const std::string& text : option.texts) {
      if (option.key != "inputs") command.push_back("--" + option.key);
      const bool looks_like_option = option.key == "inputs" && text.starts_with('-') && text != "-";
      command.push_back(looks_like_option ? "./" + text : text);
    }
  }
  return command;
}

ExitStatus check(const CheckCommandOptions& options) {
  const Configuration& configuration = options.scene.configuration;
  CheckRequest request = options.request;
  request.rules = options.rules();
  request.rules_for = [&configuration](const fs::path& input) {
    RuleOptions own;
    configuration.apply(rule_options(own), input);
    return own.rules();
  };
  request.reports = static_cast<const ReportFiles&>(options.comparing);
  request.command = repeatable_command(configuration.typed());

  const Report report = check_files(options.scene.inputs(), request, options.scene.run());
  const ExitStatus status = conclude(report, options.comparing, options.scene.quiet);
  const bool left_images = std::ranges::any_of(report.findings, [](const Finding& finding) {
    return finding.failed() && finding.verdict != Verdict::orphan &&
           finding.verdict != Verdict::error;
  });
  if (left_images && !options.scene.quiet) {
    print_note(fmt::format("The new images are in {}.", request.failures.string()));
  }
  return status;
}

}  // namespace

Command check_command() {
  const auto options = std::make_shared<CheckCommandOptions>();
  CheckRequest& request = options->request;
  std::vector<Option> own{
      path_option("--golden", "DIR", "The folder of golden images (required)", request.golden),
      flag("--update", "Write missing and failing goldens; implies --strict", request.update),
      flag("--prune", "Remove goldens whose input, variant or frame is gone", request.prune),
      flag("--allow-orphans", "Pass although there are such goldens", request.allow_orphans),
      {"--only", "GLOB", "Just the names that match; may repeat",
       [&request](Text glob) { request.only.push_back(glob); }, true},
      shard_option("inputs", [&request](Shard shard) { request.shard = shard; }),
      path_option("-o,--output", "DIR", "Where the images of failures go (default: out/check)",
                  request.failures)};
  std::ranges::move(judging_options(*options), std::back_inserter(own));
  options->scene.configuration.allow_in_rules(rule_options(*options));
  return {"check",
          "Render scenes and models, and compare them with golden images",
          scene_options(options->scene, InputCount::many, std::move(own)),
          {"pinhole check assets --golden tests/golden --report out/report.html",
           "pinhole check assets --golden tests/golden --only 'cad/*' --update",
           "pinhole check assets --golden tests/golden --update --prune"},
          [options] { return check(*options); },
          &options->scene.configuration};
}

}  // namespace pinhole::cli
