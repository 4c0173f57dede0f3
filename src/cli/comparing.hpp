#pragma once

#include <filesystem>
#include <set>
#include <span>
#include <string>

#include "cli/command.hpp"
#include "diff/report.hpp"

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

/// An option whose value is a path that is not empty.
Option path_option(std::string names, std::string value_name, std::string help,
                   std::filesystem::path& path);

/// `compare_images`, put into words.
Finding judge(const std::string& name, ComparedImage golden, ComparedImage actual,
              const CompareOptions& options, Image* difference = nullptr);
Buffer<std::uint8_t> difference_png(ComparedImage golden, ComparedImage actual,
                                    const CompareOptions& options);

/// A line for each that is not the same, then the totals unless `quiet`; or JSON.
void print_findings(std::span<const Finding> findings, const ComparingOptions& options, bool quiet);
/// Writes the reports that were asked for.
ExitStatus conclude(std::string_view title, std::span<const Finding> findings,
                    const ComparingOptions& options);

/// The paths below `folder` of everything but folders. Throws Error if any cannot be listed.
std::set<std::string> files_below(const std::filesystem::path& folder,
                                  std::filesystem::directory_options links);
/// `extension` is in lower case, with its dot; the path's may be in any.
bool has_extension(std::string_view path, std::string_view extension);
/// Whether there is surely no such file, as against one that cannot be reached.
bool is_absent(const std::filesystem::path& path);
/// Whether `path` is `folder` or lies below it, once links are followed.
bool is_within(const std::filesystem::path& path, const std::filesystem::path& folder);

}  // namespace pinhole::cli
