#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "golden/golden_names.hpp"
#include "pinhole/batch.hpp"

namespace pinhole {

/// Which input each golden belongs to, judging by names alone.
struct GoldenIndex {
  GoldenNames job_names;
  /// By job, the frames that have a golden.
  std::map<std::string, std::vector<std::int64_t>, std::less<>> frames;
  /// By input, its goldens of views or variants that no job is for.
  std::map<std::string, std::vector<std::string>, std::less<>> other_views;
  /// Those in the part of the folder that the inputs cover, whose own input is gone.
  std::vector<std::string> orphans;
};

/// The job's name without its view or variant.
std::string_view input_name(const Job& job);

GoldenIndex index_goldens(const GoldenNames& goldens, const Inputs& inputs,
                          std::span<const Job> jobs);

/// Keeps the jobs and orphans that `--only` asks for. Throws Error for a glob that matches nothing.
void keep_only(std::span<const std::string> globs, std::vector<Job>& jobs,
               std::vector<std::string>& orphans);

}  // namespace pinhole
