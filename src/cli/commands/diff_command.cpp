#include <fmt/core.h>

#include "base/fail.hpp"
#include "cli/commands/commands.hpp"
#include "cli/shell/console.hpp"
#include "diff/text_report.hpp"
#include "options/checking_options.hpp"
#include "os/paths.hpp"

namespace pinhole::cli {
namespace fs = std::filesystem;
namespace {

/// The command as it was typed, less all that changes no verdict.
ShellCommand command_again(const DiffRequest& request, const Configuration& configuration) {
  const auto operand = [](const fs::path& path) {
    return (path.native().starts_with('-') ? "./" : "") + path.string();
  };
  ShellCommand words{"pinhole", "diff", operand(request.golden), operand(request.actual)};
  DiffRequest unused;
  Options kept = pair_options(unused.options);
  kept.push_back(exclude_option(unused.excludes));
  add_options(kept, config_options());
  for (Option& option : kept) {
    option.take = [&words, name = "--" + option.key(),
                   is_flag = option.is_flag()](const std::string& value) {
      words.push_back(value.starts_with('-') ? fmt::format("{}={}", name, value) : name);
      if (!is_flag && !value.starts_with('-')) words.push_back(value);
    };
  }
  configuration.apply_typed(kept);
  return words;
}

ExitStatus run_diff(const DiffArguments& arguments) {
  DiffRequest request = arguments.request();
  const bool of_folders = is_folder(request.golden) || is_folder(request.actual);
  for (const std::string_view key : {"only", "exclude"}) {
    if (!of_folders && arguments.configuration.is_typed(key)) fail("--{} is for two folders", key);
  }
  request.command = command_again(request, arguments.configuration);
  const bool lacks_a_file =
      is_absent(request.actual) || (is_absent(request.golden) && !request.update);

  const Report report = diff_paths(request, printing_run(arguments));
  const bool json = arguments.json;
  const bool quiet = arguments.quiet;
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
  return make_command("diff", "Compare two images, models or scenes, or two folders of them",
                      {"pinhole diff golden.png actual.png -o difference.png",
                       "pinhole diff golden/ actual/ --edges --report report.html",
                       "pinhole diff old.glb new.glb --report report.html"},
                      run_diff);
}

}  // namespace pinhole::cli
