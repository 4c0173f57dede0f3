#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "cli/commands/commands.hpp"
#include "cli/shell/console.hpp"
#include "options/checking_options.hpp"

namespace pinhole::cli {
namespace {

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

ExitStatus run_check(const CheckArguments& arguments) {
  CheckRequest request = arguments.request();
  request.command = repeatable_command(arguments.configuration.typed());
  const Report report = check_files(checked_inputs(arguments), request, printing_run(arguments));
  fmt::print("{}", arguments.json ? json_report(report) : text_report(report, arguments.quiet));
  write_reports(report, request.reports);
  const bool left_images = std::ranges::any_of(report.findings, [](const Finding& finding) {
    return finding.failed() && finding.verdict != Verdict::orphan &&
           finding.verdict != Verdict::error;
  });
  if (left_images && !arguments.quiet) {
    print_note(fmt::format("The new images are in {}.", request.failures.string()));
  }
  return exit_status(report);
}

}  // namespace

Command check_command() {
  return make_command("check", "Render scenes and models, and compare them with golden images",
                      {"pinhole check assets --golden tests/golden --report out/report.html",
                       "pinhole check assets --golden tests/golden --only 'cad/*' --update",
                       "pinhole check assets --golden tests/golden --update --prune"},
                      run_check);
}

}  // namespace pinhole::cli
