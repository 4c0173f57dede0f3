#pragma once

#include <filesystem>
#include <vector>

#include "cli/shell/jobs.hpp"
#include "pinhole/image.hpp"

// Where `-o` sends still images: to a file, into a folder, or for "-" to standard output.
namespace pinhole::cli {

/// A path for each job. Throws Error if `output` cannot take them.
std::vector<std::filesystem::path> plan_outputs(const std::vector<Job>& jobs,
                                                const std::filesystem::path& output);

/// Prints the name of a file that it wrote, unless `quiet`.
void write_output(const Image& image, const std::filesystem::path& output, bool quiet);

}  // namespace pinhole::cli
