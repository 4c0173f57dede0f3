#pragma once

#include <filesystem>
#include <vector>

#include "pinhole/batch.hpp"
#include "pinhole/image.hpp"

// Where `-o` sends still images: to a file, into a folder, or for "-" to the stream.
namespace pinhole {

bool is_svg(const std::filesystem::path& output);

/// A path for each job. Throws Error if `output` cannot take them.
std::vector<std::filesystem::path> plan_outputs(const std::vector<Job>& jobs,
                                                const std::filesystem::path& output);

/// Reports a file that it wrote.
void write_output(const Image& image, const std::filesystem::path& output, const RunOptions& run);

}  // namespace pinhole
