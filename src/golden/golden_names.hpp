#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "batch/jobs.hpp"

// How goldens are named, and which of them still have a scene.
namespace pinhole {

/// "cube.0012"
std::string frame_name(std::string_view name, std::int64_t frame);
/// "cube" for "cube.0012"; any other name as it is.
std::string_view without_frame(std::string_view name);

/// The PNGs below `golden_folder` that are no frame or view of a job, or of any file in
/// `input_folders`, whether or not this run rendered it. Hidden files and links to folders are left
/// out.
std::vector<std::filesystem::path> find_orphans(
    const std::filesystem::path& golden_folder,
    std::span<const std::filesystem::path> input_folders, std::span<const Job> jobs);

}  // namespace pinhole
