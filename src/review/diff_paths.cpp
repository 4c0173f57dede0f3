#include <algorithm>
#include <map>

#include "base/fail.hpp"
#include "base/parallel.hpp"
#include "batch/jobs.hpp"
#include "batch/protected_files.hpp"
#include "batch/reporting.hpp"
#include "diff/report.hpp"
#include "io/images/difference_files.hpp"
#include "io/images/png_chunks.hpp"
#include "os/file_status.hpp"
#include "os/paths.hpp"
#include "review/drawn_pair.hpp"
#include "review/image_pair.hpp"

namespace pinhole {
namespace fs = std::filesystem;
namespace {

fs::path golden_path(const Pair& pair, const DiffRequest& request) {
  return pair.is_in_folders ? request.golden / pair.name : request.golden;
}

void protect_inputs(const std::vector<Pair>& pairs, const DiffRequest& request) {
  std::vector<fs::path> outputs{request.reports.html, request.reports.junit,
                                request.reports.markdown};
  for (const Pair& pair : pairs) outputs.push_back(pair.output);
  std::erase_if(outputs,
                [](const fs::path& output) { return output.empty() || is_absent(output); });
  if (outputs.empty()) return;
  std::vector<Job> jobs;
  for (const Pair& pair : pairs) {
    for (const fs::path& file : pair.files) {
      if (file.empty()) continue;
      Job& job = jobs.emplace_back(Job{file});
      if (pair.kind == PairKind::scenes) job.references = references_of(job);
    }
  }
  const ProtectedFiles protected_files(jobs);
  for (const fs::path& output : outputs) protected_files.check(output);
}

/// `--update` removes no file, so for a golden that stands alone it is `rm`.
ShellCommand accept_command(const Pair& pair, const DiffRequest& request) {
  if (pair.kind != PairKind::images || request.command.empty()) return {};
  if (!pair.is_in_folders) {
    return pair.has_both() ? with_words(request.command, {"--update"}) : ShellCommand();
  }
  if (pair.files[kActual].empty()) return {"rm", "--", pair.files[kGolden].string()};
  const std::string glob = as_literal_glob(pair.name);
  return with_words(request.command,
                    {"--update", "--only", glob.starts_with('-') ? '\\' + glob : glob});
}

ShellCommand accept_all_command(const std::vector<Pair>& pairs, const Report& report,
                                const DiffRequest& request) {
  for (std::size_t index = 0; index < pairs.size(); ++index) {
    const bool can_be_updated =
        pairs[index].kind == PairKind::images && !pairs[index].files[kActual].empty();
    if (report.findings[index].failed() && !can_be_updated) return {};
  }
  ShellCommand command = with_words(request.command, {"--update"});
  for (const std::string& glob : request.only) command = with_words(command, {"--only", glob});
  return command;
}

Finding compare_pair(const Pair& pair, const PairOptions& options, const DiffRequest& request,
                     const RunOptions& run) {
  const bool is_shown = !request.reports.html.empty();
  PictureJudge judge(pair.name, options,
                     {.both_sides = is_shown,
                      .difference = is_shown || !pair.output.empty(),
                      .even_if_same = !pair.is_in_folders && !pair.output.empty()});
  try {
    if (pair.kind == PairKind::images) {
      compare_image_pair(pair, options, judge);
    } else {
      compare_drawn_pair(pair, options, request, run, judge);
    }
  } catch (const Error& error) {
    return {pair.name, Verdict::error, error.what()};
  }
  Finding finding = judge.finish();
  if (!pair.has_both()) {
    finding.message =
        "only in " + (pair.files[kActual].empty() ? request.golden : request.actual).string();
  }
  finding.accept = accept_command(pair, request);
  return finding;
}

/// A golden that cannot be read is replaced like any other, but a fault in the comparing stands.
bool should_update(const Pair& pair, const Finding& finding) {
  if (!finding.failed() || pair.kind != PairKind::images || pair.files[kActual].empty()) {
    return false;
  }
  return finding.verdict != Verdict::error ||
         (!pair.files[kGolden].empty() && is_bad_image(pair.files[kGolden]));
}

Finding settle_pair(const Pair& pair, const DiffRequest& request, const RunOptions& run) {
  const fs::path golden = golden_path(pair, request);
  PairOptions options = request.options_for ? request.options_for(golden) : request.options;
  options.flip_y = options.flip_y && pair.kind == PairKind::images;
  Finding finding = compare_pair(pair, options, request, run);
  if (request.update && should_update(pair, finding)) {
    update_golden_image(golden, pair.files[kActual], options);
    finding.updated = true;
    if (finding.verdict == Verdict::missing) finding.message = "the golden is new";
  }
  if (!pair.output.empty()) {
    if (finding.difference_png.empty() || (pair.is_in_folders && !finding.failed())) {
      remove_difference_image(pair.output);
    } else {
      write_file(pair.output, finding.difference_png);
    }
  }
  if (request.reports.html.empty()) finding.difference_png = Bytes();
  return finding;
}

/// Says so where a file on one side only has the very bytes of one on the other side only.
void point_out_renames(const std::vector<Pair>& pairs, std::vector<Finding>& findings) {
  Sides<std::vector<std::size_t>> alone;
  for (std::size_t index = 0; index < pairs.size(); ++index) {
    if (findings[index].verdict == Verdict::missing) {
      alone[pairs[index].files[kGolden].empty() ? kActual : kGolden].push_back(index);
    }
  }
  if (alone[kGolden].empty() || alone[kActual].empty()) return;
  const auto hash_of = [](const fs::path& file) {
    return std::hash<std::string_view>()(as_text(read_file(file, kMaxImageFileBytes)));
  };
  std::multimap<std::size_t, std::size_t> goldens;
  for (const std::size_t index : alone[kGolden]) {
    goldens.emplace(hash_of(pairs[index].files[kGolden]), index);
  }
  for (const std::size_t index : alone[kActual]) {
    const auto found = goldens.find(hash_of(pairs[index].files[kActual]));
    if (found == goldens.end()) continue;
    findings[index].renamed_from = pairs[found->second].name;
    findings[found->second].changes.push_back("renamed to " + pairs[index].name);
    goldens.erase(found);
  }
}

}  // namespace

Report diff_paths(const DiffRequest& request, const RunOptions& run) {
  const std::vector<Pair> pairs = find_pairs(request, run);
  protect_inputs(pairs, request);
  Report report{"pinhole diff", std::vector<Finding>(pairs.size())};
  with_threads(run.threads, [&] {
    ProgressCount progress(run, pairs.size(), "images");
    parallel_ranges(pairs.size(), 1, [&](std::size_t index, std::size_t /*end*/) {
      const Pair& pair = pairs[index];
      Finding& finding = report.findings[index];
      try {
        finding = settle_pair(pair, request, run);
      } catch (const Error& error) {
        finding = {pair.name, Verdict::error, error.what()};
      }
      if (finding.failed() && finding.verdict == Verdict::error) report_error(run, finding.message);
      progress.advance();
    });
  });
  // Reports call a typed file that does not exist `missing`, not an error.
  if (!pairs.front().is_in_folders && !request.update &&
      (is_absent(request.golden) || is_absent(request.actual))) {
    report.findings.front().verdict = Verdict::missing;
  }
  if (pairs.front().is_in_folders) point_out_renames(pairs, report.findings);
  report.accept_all = accept_all_command(pairs, report, request);
  write_reports(report, request.reports);
  return report;
}

}  // namespace pinhole
