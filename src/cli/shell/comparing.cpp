#include "cli/shell/comparing.hpp"

#include "base/fail.hpp"
#include "base/text.hpp"
#include "cli/options/values.hpp"
#include "diff/difference_image.hpp"
#include "os/file.hpp"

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

std::string describe(const Comparison& comparison) {
  std::string text;
  if (const auto& box = comparison.bounds) {
    text = fmt::format("{} changed ({:.3g}%) within {},{},{},{}; ",
                       counted(comparison.differing_pixels, "pixel"),
                       100.0 * comparison.differing_pixels / comparison.compared_pixels, box->x,
                       box->y, box->width, box->height);
  }
  if (comparison.forgiven_pixels > 0) {
    text += counted(comparison.forgiven_pixels, "pixel") + " forgiven; ";
  }
  if (text.empty()) return text;
  return fmt::format("{}at most {}; PSNR {:.1f} dB", text, counted(comparison.max_delta, "level"),
                     comparison.psnr);
}

}  // namespace

void add_comparing_options(std::vector<Option>& list, ComparingOptions& options) {
  CompareOptions& compare = options.compare;
  using Value = const std::string&;
  list.insert(
      list.end(),
      {{"--tolerance", "N", "Forgive up to N levels of 255 in each channel",
        [&compare](Value n) { compare.tolerance = parse_integer(n, 0, 254); }},
       flag("--edges", "Forgive changes within about a pixel of an edge", compare.edges),
       {"--perceptual", "T", "Forgive what pixelmatch 7.2 does at threshold T (its default: 0.1)",
        [&compare](Value t) { compare.perceptual = parse_number(t, 0, 1); }},
       flag("--include-aa", "With --perceptual, count anti-aliased pixels too", compare.include_aa),
       {"--max-pixels", "N", "Pass with up to N differing pixels",
        [&compare](Value n) {
          compare.max_pixels = parse_integer(n, 0, std::int64_t{kMaxImageSide} * kMaxImageSide);
        }},
       {"--max-ratio", "R", "Pass with up to this share of differing pixels, below 1",
        [&compare](Value r) { compare.max_ratio = parse_ratio(r); }},
       {"--ignore", "X,Y,W,H", "Leave out a region; may repeat",
        [&compare](Value region) { compare.ignore.push_back(parse_region(region)); }, true},
       flag("--json", "Print JSON", options.json),
       report_option("--report", ".html", "Write a self-contained HTML report", options.html),
       report_option("--junit", ".xml", "Write a JUnit XML report", options.junit)});
}

void check_comparing_options(const ComparingOptions& options) {
  if (options.compare.include_aa && !options.compare.perceptual) {
    fail("--include-aa needs --perceptual");
  }
}

Finding judge(const std::string& name, ComparedImage golden, ComparedImage actual,
              const CompareOptions& options, IndexedImage* difference) {
  const Comparison comparison =
      naming(name, [&] { return compare_indexed(golden, actual, options, difference); });
  const Size before = golden.image.size();
  const Size after = actual.image.size();
  return {name, comparison.same ? Verdict::same : Verdict::different,
          before == after ? describe(comparison)
                          : fmt::format("the size changed from {}x{} to {}x{}", before.width,
                                        before.height, after.width, after.height),
          comparison};
}

void print_findings(std::span<const Finding> findings, const ComparingOptions& options,
                    bool quiet) {
  if (options.json) return fmt::print("{}", json_report(findings));
  for (const Finding& finding : findings) {
    if (finding.verdict == Verdict::same) continue;
    // An error's cause has gone to standard error.
    const bool explain = finding.verdict != Verdict::error || finding.updated;
    fmt::print("{:<9} {}{}\n", finding.label(), finding.name,
               explain ? ": " + finding.message : "");
  }
  if (!quiet) fmt::print("{}\n", summary_line(findings));
}

ExitStatus conclude(std::string_view title, std::span<const Finding> findings,
                    const ComparingOptions& options) {
  if (!options.html.empty()) write_file(options.html, as_bytes(html_report(title, findings)));
  if (!options.junit.empty()) write_file(options.junit, as_bytes(junit_report(title, findings)));
  ExitStatus status = ExitStatus::success;
  for (const Finding& finding : findings) {
    if (!finding.failed()) continue;
    if (finding.verdict == Verdict::error) return ExitStatus::error;
    status = ExitStatus::difference;
  }
  return status;
}

}  // namespace pinhole::cli
