#include <algorithm>
#include <memory>

#include "base/fail.hpp"
#include "base/parallel.hpp"
#include "base/text.hpp"
#include "cli/commands/commands.hpp"
#include "cli/options/values.hpp"
#include "cli/shell/comparing.hpp"
#include "cli/shell/console.hpp"
#include "cli/shell/difference_files.hpp"
#include "cli/shell/progress.hpp"
#include "cli/shell/protected_files.hpp"
#include "cli/shell/threads.hpp"
#include "diff/difference_image.hpp"
#include "diff/report.hpp"
#include "os/paths.hpp"
#include "pinhole/image_io.hpp"

namespace pinhole::cli {
namespace fs = std::filesystem;
namespace {

struct DiffOptions {
  fs::path golden;
  fs::path actual;
  fs::path output;
  ComparingOptions comparing;
  bool quiet = false;
};

struct Pair {
  std::string name;
  std::array<fs::path, 2> files;  ///< The golden and the actual image; empty where there is none.
  fs::path output;
  bool output_if_same = false;
};

/// Reads both at once. If both are bad, the complaint is always about the golden.
std::array<StoredImage, 2> load_both(const Pair& pair) {
  std::array<StoredImage, 2> images;
  parallel_tasks(2, [&](std::size_t side) {
    if (!pair.files[side].empty()) images[side] = load_png(pair.files[side]);
  });
  return images;
}

Finding compare_pair(const Pair& pair, const DiffOptions& options) {
  const std::array<StoredImage, 2> images = load_both(pair);
  const auto& [golden, actual] = images;
  const bool has_golden = !pair.files[0].empty();
  const bool has_actual = !pair.files[1].empty();
  const CompareOptions& compare = options.comparing.compare;
  // In a folder most pairs pass, so there the difference is drawn only after a failure.
  const bool always_saved = pair.output_if_same && !pair.output.empty();
  IndexedImage difference;
  Finding finding =
      has_golden && has_actual
          ? finding_of(pair.name, compare_indexed(golden, actual, compare,
                                                  always_saved ? &difference : nullptr))
          : Finding{pair.name, Verdict::missing,
                    "only in " + (has_golden ? options.golden : options.actual).string()};

  const bool shown = finding.failed() && !options.comparing.html.empty();
  const bool saved = always_saved || (finding.failed() && !pair.output.empty());
  if (finding.comparison && (shown || saved)) {
    Bytes png = always_saved ? difference_png(difference) : difference_png(golden, actual, compare);
    if (saved) write_file(pair.output, png);
    if (shown) finding.difference_png = std::move(png);
  }
  if (!pair.output.empty() && !(saved && finding.comparison)) remove_difference_image(pair.output);
  // Encoded anew, without the gamma or profile that a browser would apply.
  if (shown && has_golden) finding.golden_png = encode_png(golden.image);
  if (shown && has_actual) finding.actual_png = encode_png(actual.image);
  return finding;
}

std::vector<Finding> compare_pairs(const std::vector<Pair>& pairs, const DiffOptions& options) {
  std::vector<fs::path> inputs;
  for (const Pair& pair : pairs) inputs.insert(inputs.end(), pair.files.begin(), pair.files.end());
  const ProtectedFiles protected_files(inputs);
  protected_files.check(options.comparing.html);
  protected_files.check(options.comparing.junit);
  for (const Pair& pair : pairs) protected_files.check(pair.output);

  std::vector<Finding> findings(pairs.size());
  Progress progress(pairs.size(), "images", options.quiet);
  parallel_ranges(pairs.size(), 1, [&](std::size_t index, std::size_t /*end*/) {
    try {
      findings[index] = compare_pair(pairs[index], options);
    } catch (const Error& error) {
      findings[index] = {pairs[index].name, Verdict::error, error.what()};
      print_error(error.what());
    }
    progress.advance();
  });
  return findings;
}

ExitStatus diff_files(const DiffOptions& options) {
  if (!options.output.empty() && !has_extension(options.output.native(), ".png")) {
    fail("--output: expected a name that ends in .png, not '{}'", options.output.string());
  }
  const Pair pair{options.actual.string(), {options.golden, options.actual}, options.output, true};
  std::vector<Finding> findings = compare_pairs({pair}, options);
  Finding& finding = findings.front();
  // A name that was typed and is not there is an error, though the reports can say which kind.
  const bool is_error = finding.verdict == Verdict::error;
  if (is_error && std::ranges::any_of(pair.files, is_absent)) finding.verdict = Verdict::missing;

  if (options.comparing.json) {
    fmt::print("{}", json_report(finding));
  } else if (!is_error && (finding.failed() || !options.quiet)) {
    fmt::print("{}{}{}\n", finding.label(), finding.message.empty() ? "" : ": ",
               finding.description());
  }
  const ExitStatus status = conclude("pinhole diff", findings, options.comparing);
  return is_error ? ExitStatus::error : status;
}

ExitStatus diff_folders(const DiffOptions& options) {
  const std::array<fs::path, 2> folders{options.golden, options.actual};
  std::map<std::string, Pair> by_name;
  for (std::size_t side = 0; side < folders.size(); ++side) {
    if (!options.output.empty() && is_within(options.output, folders[side])) {
      fail("--output: {} lies in {}, where the next run would compare its images",
           options.output.string(), folders[side].string());
    }
    for (const std::string& name :
         files_below(folders[side], fs::directory_options::follow_directory_symlink)) {
      const bool is_macos_metadata = fs::path(name).filename().string().starts_with("._");
      if (!has_extension(name, ".png") || is_macos_metadata) continue;
      by_name[name].files[side] = folders[side] / name;
    }
  }
  if (by_name.empty()) {
    fail("no PNG files in {} or {}", options.golden.string(), options.actual.string());
  }
  std::vector<Pair> pairs;
  pairs.reserve(by_name.size());
  for (const auto& [name, pair] : by_name) {
    pairs.push_back({name, pair.files, options.output.empty() ? "" : options.output / name});
  }
  const std::vector<Finding> findings = compare_pairs(pairs, options);
  print_findings(findings, options.comparing, options.quiet);
  return conclude("pinhole diff", findings, options.comparing);
}

ExitStatus diff(const DiffOptions& options) {
  check_comparing_options(options.comparing);
  std::error_code ignored;
  const bool golden_is_folder = fs::is_directory(options.golden, ignored);
  if (golden_is_folder != fs::is_directory(options.actual, ignored)) {
    const fs::path& other = golden_is_folder ? options.actual : options.golden;
    fail("{}: {}; give two PNG files or two folders", other.string(),
         fs::exists(other, ignored) ? "not a folder" : "no such folder");
  }
  return golden_is_folder ? diff_folders(options) : diff_files(options);
}

}  // namespace

Command diff_command() {
  const auto options = std::make_shared<DiffOptions>();
  std::vector<Option> list{
      path_option("GOLDEN", "", "The expected PNG, or a folder of them", options->golden),
      path_option("ACTUAL", "", "The PNG or folder to compare with it", options->actual),
      path_option("-o,--output", "PATH",
                  "Write the difference image; for folders, a folder with one for each failure",
                  options->output)};
  add_comparing_options(list, options->comparing);
  list.push_back(threads_option());
  list.push_back(flag("-q,--quiet", "Print only failures", options->quiet));
  return {"diff",
          "Compare two PNGs, or two folders of them",
          std::move(list),
          {"pinhole diff golden.png actual.png -o difference.png",
           "pinhole diff golden/ actual/ --edges --report report.html"},
          [options] { return diff(*options); }};
}

}  // namespace pinhole::cli
