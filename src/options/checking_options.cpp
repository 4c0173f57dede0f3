#include "options/checking_options.hpp"

#include <algorithm>
#include <limits>

#include "base/fail.hpp"
#include "base/text.hpp"
#include "options/frame_list.hpp"

namespace pinhole {
namespace fs = std::filesystem;
namespace {

using Text = const std::string&;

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

Options forgiving_options(CompareOptions& compare) {
  return {
      {"--tolerance", "N", "Forgive up to N levels of 255 in each channel",
       [&compare](Text n) { compare.tolerance = parse_integer(n, 0, 254); }},
      flag("--edges", "Forgive changes within about a pixel of an edge", compare.edges),
      {"--perceptual", "T", "Forgive what pixelmatch 7.2 does at threshold T (its default: 0.1)",
       [&compare](Text t) { compare.perceptual = parse_number(t, 0, 1); }},
      flag("--include-aa", "With --perceptual, count anti-aliased pixels too", compare.include_aa),
      {"--max-pixels", "N", "Pass with up to N differing pixels",
       [&compare](Text n) { compare.max_pixels = parse_integer(n, 0, kMaxImagePixels); }},
      {"--max-ratio", "R", "Pass with up to this share of differing pixels, below 1",
       [&compare](Text r) { compare.max_ratio = parse_ratio(r); }},
      {"--ignore", "X,Y,W,H", "Leave out a region; may repeat",
       [&compare](Text region) {
         compare.ignore.push_back(parse_region(region, std::numeric_limits<int>::max()));
       },
       true}};
}

void check_forgiving_options(const CompareOptions& compare) {
  if (compare.include_aa && !compare.perceptual) fail("--include-aa needs --perceptual");
}

Options report_options(ReportFiles& files, bool& json) {
  return {flag("--json", "Print JSON", json),
          report_option("--report", ".html", "Write a self-contained HTML report", files.html),
          report_option("--junit", ".xml", "Write a JUnit XML report", files.junit),
          markdown_option(files.markdown)};
}

Option bounds_option(double& share) {
  return {"--bounds-tolerance", "R", "Let the bounds move by this share of their longest side",
          [&share](Text text) { share = parse_number(text, 0, 1); }};
}

}  // namespace

Options rule_options(InputRules& rules) {
  Options list{
      {"--frames", "LIST",
       "The frames of animations to store, as 0..59, 1,5,10..20 or 0..100:5 (default: four)",
       [&rules](Text text) { rules.frames = parse_frame_list(text); }},
      bounds_option(rules.tolerances.bounds)};
  add_options(list, forgiving_options(rules.tolerances.compare));
  return list;
}

Options pair_options(PairOptions& pair) {
  Options list = forgiving_options(pair.compare);
  add_options(list,
              {flag("--ignore-profile", "Forgive a change of colour profile", pair.ignore_profile),
               flag("--flip-y", "Turn the second image upside down first", pair.flip_y),
               bounds_option(pair.bounds_tolerance)});
  add_options(list, view_options(pair.view));
  std::erase_if(list, [](const Option& option) { return option.key() == "sheet"; });
  return list;
}

Options options_of(CheckArguments& arguments) {
  CheckRequest& request = arguments.given_request;
  Options own{
      path_option("--golden", "DIR", "The folder of golden images (required)", request.golden),
      flag("--update", "Write missing and failing goldens; implies --strict", request.update),
      flag("--prune", "Remove goldens whose input, variant or frame is gone", request.prune),
      flag("--allow-orphans", "Pass although there are such goldens", request.allow_orphans),
      glob_option("--only", "Just the names that match", request.only),
      shard_option("inputs", [&request](Shard shard) { request.shard = shard; }),
      path_option("-o,--output", "DIR", "Where the images of failures go (default: out/check)",
                  request.failures)};
  add_options(own, rule_options(request.rules));
  add_options(own, report_options(request.reports, arguments.json));
  return with_common_options(arguments, InputCount::many, std::move(own));
}

Options options_of(DiffArguments& arguments) {
  DiffRequest& request = arguments.given_request;
  Options list{
      path_option("GOLDEN", "", "The expected image, model or scene, or a folder of them",
                  request.golden),
      path_option("ACTUAL", "", "The file or folder to compare with it", request.actual),
      path_option("-o,--output", "PATH",
                  "Write the difference image; for folders, a folder with one for each failure",
                  request.output),
      flag("--update", "Replace the missing and failing images of GOLDEN", request.update),
      glob_option("--only", "In folders, just the names that match", request.only),
      exclude_option(request.excludes),
      {"--list", "N", "Print the first N differing pixels with both values", [&request](Text n) {
         request.options.compare.list = parse_integer(n, 0, kMaxImagePixels);
       }}};
  add_options(list, report_options(request.reports, arguments.json));
  add_options(list, pair_options(request.options));
  add_options(list, config_options());
  add_options(list, {threads_option(arguments.run.threads), strict_option(arguments.run.strict),
                     flag("-q,--quiet", "Print only failures", arguments.quiet)});
  return list;
}

CheckRequest CheckArguments::request() const {
  check_forgiving_options(given_request.rules.tolerances.compare);
  CheckRequest whole = given_request;
  if (!configuration.has_rules()) return whole;
  whole.rules_for = [told = configuration](const fs::path& input) {
    InputRules rules;
    told.apply(rule_options(rules), input);
    check_forgiving_options(rules.tolerances.compare);
    return rules;
  };
  return whole;
}

DiffRequest DiffArguments::request() const {
  check_forgiving_options(given_request.options.compare);
  DiffRequest whole = given_request;
  if (!configuration.has_rules()) return whole;
  whole.options_for = [told = configuration,
                       list = whole.options.compare.list](const fs::path& golden) {
    PairOptions pair{.compare = {.list = list}};
    told.apply(pair_options(pair), golden);
    return pair;
  };
  return whole;
}

}  // namespace pinhole
