#pragma once

#include <filesystem>
#include <span>
#include <string>

#include "cli/options/command.hpp"
#include "diff/report.hpp"
#include "image/indexed_image.hpp"

// What `diff` and `check` share.
namespace pinhole::cli {

struct ComparingOptions {
  CompareOptions compare;
  bool json = false;
  std::filesystem::path html;
  std::filesystem::path junit;
};

/// Appends the options that write into `options`.
void add_comparing_options(std::vector<Option>& list, ComparingOptions& options);
/// Throws Error for options that make no sense together.
void check_comparing_options(const ComparingOptions& options);

/// `compare_images`, put into words.
Finding judge(const std::string& name, ComparedImage golden, ComparedImage actual,
              const CompareOptions& options, IndexedImage* difference = nullptr);

/// A line for each that is not the same, then the totals unless `quiet`; or JSON.
void print_findings(std::span<const Finding> findings, const ComparingOptions& options, bool quiet);
/// Writes the reports that were asked for.
ExitStatus conclude(std::string_view title, std::span<const Finding> findings,
                    const ComparingOptions& options);

}  // namespace pinhole::cli
