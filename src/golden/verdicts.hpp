#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "golden/golden_files.hpp"
#include "golden/golden_index.hpp"
#include "pinhole/survey.hpp"

namespace pinhole {

/// A picture that has no golden under its name, though it may have one under a former name.
struct Newcomer {
  std::size_t finding;  ///< Its place among the job's.
  std::uint64_t pixels_digest;
  Record record;
};

/// A golden that nothing is compared with any more.
struct Leftover {
  std::string name;
  std::string cause;  ///< "it has no input"
};

struct JobOutcome {
  std::vector<Finding> findings = {};
  std::vector<Newcomer> newcomers = {};
  std::vector<Leftover> leftovers = {};
  bool is_animation = false;
  std::size_t goldens_without_record = 0;  ///< They passed, by their pixels alone.
};

/// What the jobs of one run share.
struct CheckContext {
  const CheckRequest& request;
  const RunOptions& run;
  const GoldenIndex& index;
  GoldenFiles& files;
};

struct Judged {
  bool failed = false;
  std::optional<Record> before = {};  ///< The golden's, if one could be read.
};

/// Gathers the findings of one job, and leaves the images of its failures. No golden is touched
/// before `finish`.
class Verdicts {
 public:
  Verdicts(const CheckContext& context, const Tolerances& tolerances)
      : context_(context), tolerances_(tolerances) {}

  /// Holds a picture against its golden. `survey` is the sheet that the picture is, if it is one.
  Judged judge(const std::string& name, const Image& actual, const Record& record,
               const SurveySheet* survey = nullptr);
  /// A failure that has no golden of its own, with a PNG to show or none.
  void add(Finding finding, const Bytes& actual_png);
  /// Adds to every failure so far that its golden is from 0.1, which had this `weakness`.
  void blame_version_0_1(std::string_view weakness);
  void set_animation() { outcome_.is_animation = true; }

  void rewrite(const std::string& name, const Image& actual, const Record& record);
  /// An update removes this golden, since those that it writes take its place.
  void supersede(std::string name) { superseded_.push_back(std::move(name)); }
  /// Makes this golden a leftover.
  void retire(std::string name, std::string_view cause);

  JobOutcome finish() &&;

 private:
  void judge_record(const Record& before, const Record& after, Finding& finding);

  const CheckContext& context_;
  const Tolerances& tolerances_;
  JobOutcome outcome_;
  std::map<std::string, Bytes> new_goldens_;
  std::vector<std::string> superseded_;
};

}  // namespace pinhole
