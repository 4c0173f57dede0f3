#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "pinhole/buffer.hpp"
#include "pinhole/compare.hpp"

// What `diff` and `check` found, and the forms that it is reported in.
namespace pinhole {

/// In the order in which a report shows them.
enum class Verdict {
  error,
  different,
  missing,  ///< There is nothing to compare it with.
  renamed,  ///< Its golden is there, under a name that no input has any more.
  orphan,   ///< A golden whose input is gone.
  same,
};

/// A program and its arguments, not yet quoted.
using ShellCommand = std::vector<std::string>;

/// The outcome for one image.
struct Finding {
  std::string name;
  Verdict verdict = Verdict::error;
  std::string message = {};  ///< The cause or the figures, for people.
  std::optional<Comparison> comparison = {};
  /// Whether the golden was then written, moved or (an orphan) removed, which makes it no failure.
  bool updated = false;
  /// Reported, but no failure, as an orphan is under `--allow-orphans`.
  bool allowed = false;
  /// What changed, in a phrase each: "312 fewer triangles".
  std::vector<std::string> changes = {};
  std::string renamed_from = {};
  ShellCommand accept = {};  ///< Accepts this change and no other. Shown for a failure only.
  /// PNG files for the HTML report; any may be empty.
  Buffer<std::uint8_t> golden_png = {}, actual_png = {}, difference_png = {};

  bool failed() const { return verdict != Verdict::same && !updated && !allowed; }
  /// The verdict, or else "updated" or "removed".
  std::string_view label() const;
  /// The former name, the changes and the message, in one line.
  std::string description() const;
};

struct Report {
  std::string title;  ///< "pinhole check"
  std::vector<Finding> findings = {};
  ShellCommand accept_all = {};  ///< Shown if more than one failure can be accepted.

  bool failed() const;
  bool has_errors() const;
};

/// Where to write a report of each kind; empty for none.
struct ReportFiles {
  std::filesystem::path html = {};
  std::filesystem::path junit = {};
  std::filesystem::path markdown = {};
};

/// `compare_images`, put into words.
Finding judge(const std::string& name, ComparedImage golden, ComparedImage actual,
              const CompareOptions& options = {});

/// A line for each finding that is not the same. Unless `brief`, also the commands that accept them
/// and the totals. It leaves out the cause of an error, which belongs on standard error.
std::string text_report(const Report& report, bool brief = false);
/// A list with an object for each finding.
std::string json_report(const Report& report);
std::string json_report(const Finding& finding);
std::string junit_report(const Report& report);
/// Short enough for a comment on a pull request.
std::string markdown_report(const Report& report);
/// One page that needs no other file, with the failures first.
std::string html_report(const Report& report);

void write_reports(const Report& report, const ReportFiles& files);

}  // namespace pinhole
