#include "cli/shell/comparing.hpp"

#include <algorithm>
#include <iterator>

#include "base/fail.hpp"
#include "base/text.hpp"
#include "cli/options/values.hpp"

namespace pinhole::cli {
namespace fs = std::filesystem;
namespace {

ImageRegion parse_region(std::string_view text) {
  const std::vector<std::string_view> parts = split(text, ',');
  if (parts.size() != 4) fail("expected x,y,width,height, not '{}'", text);
  const auto number = [&](int index, int low) -> int {
    return parse_integer(parts[index], low, std::numeric_limits<int>::max());
  };
  return {number(0, 0), number(1, 0), number(2, 1), number(3, 1)};
}

double parse_ratio(std::string_view text) {
  const double ratio = parse_number(text, 0, 1);
  if (ratio == 1) fail("must be below 1, or any image would pass; 0.01 is 1%");
  return ratio;
}

/// Holding a report to its extension keeps a slip from replacing an image or a scene.
Option report_option(std::string name, const std::string& extension, std::string help,
                     fs::path& path) {
  return {std::move(name), "FILE" + extension, std::move(help),
          [&path, extension](const std::string& value) {
            if (!has_extension(value, extension)) {
              fail("expected a name that ends in {}, not '{}'", extension, value);
            }
            path = value;
          }};
}

/// GitHub's file for a job's summary has no extension.
Option markdown_option(fs::path& path) {
  return {"--markdown", "FILE", "Write a summary for a pull request or a CI job page",
          [&path](const std::string& value) {
            const std::string extension = extension_of(value);
            const bool is_text = extension.empty() || extension == ".md" ||
                                 extension == ".markdown" || extension == ".txt";
            if (value == "-" || (extension.empty() && fs::is_symlink(value))) {
              fail("expected a file, not a stream or a link such as '{}'", value);
            }
            if (value.empty() || !is_text) {
              fail("expected a name that ends in .md or .txt, or has no extension, not '{}'",
                   value);
            }
            path = value;
          }};
}

}  // namespace

std::vector<Option> forgiving_options(CompareOptions& compare) {
  using Value = const std::string&;
  return {
      {"--tolerance", "N", "Forgive up to N levels of 255 in each channel",
       [&compare](Value n) { compare.tolerance = parse_integer(n, 0, 254); }},
      flag("--edges", "Forgive changes within about a pixel of an edge", compare.edges),
      {"--perceptual", "T", "Forgive what pixelmatch 7.2 does at threshold T (its default: 0.1)",
       [&compare](Value t) { compare.perceptual = parse_number(t, 0, 1); }},
      flag("--include-aa", "With --perceptual, count anti-aliased pixels too", compare.include_aa),
      {"--max-pixels", "N", "Pass with up to N differing pixels",
       [&compare](Value n) { compare.max_pixels = parse_integer(n, 0, kMaxImagePixels); }},
      {"--max-ratio", "R", "Pass with up to this share of differing pixels, below 1",
       [&compare](Value r) { compare.max_ratio = parse_ratio(r); }},
      {"--ignore", "X,Y,W,H", "Leave out a region; may repeat",
       [&compare](Value region) { compare.ignore.push_back(parse_region(region)); }, true}};
}

std::vector<Option> report_options(ComparingOptions& options) {
  return {flag("--json", "Print JSON", options.json),
          report_option("--report", ".html", "Write a self-contained HTML report", options.html),
          report_option("--junit", ".xml", "Write a JUnit XML report", options.junit),
          markdown_option(options.markdown)};
}

void add_comparing_options(std::vector<Option>& list, ComparingOptions& options) {
  std::ranges::copy(forgiving_options(options.compare), std::back_inserter(list));
  std::ranges::copy(report_options(options), std::back_inserter(list));
}

void check_forgiving_options(const CompareOptions& compare) {
  if (compare.include_aa && !compare.perceptual) fail("--include-aa needs --perceptual");
}

ExitStatus exit_status(const Report& report) {
  if (report.has_errors()) return ExitStatus::error;
  return report.failed() ? ExitStatus::difference : ExitStatus::success;
}

ExitStatus conclude(const Report& report, const ComparingOptions& options, bool quiet) {
  fmt::print("{}", options.json ? json_report(report) : text_report(report, quiet));
  write_reports(report, options);
  return exit_status(report);
}

}  // namespace pinhole::cli
