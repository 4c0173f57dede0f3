#pragma once

#include <filesystem>
#include <string>

#include "cli/shell/loaded_job.hpp"

namespace pinhole::cli {

/// 32 hex digits that change with whatever can change a pixel: the contents of the job's files, the
/// options and pinhole's version. Where the files lie plays no part. Throws Error if one of them
/// has changed since `loading_began`, as the digits would then stand for another picture.
std::string fingerprint(const LoadedJob& loaded, const SceneOptions& options,
                        std::filesystem::file_time_type loading_began);

}  // namespace pinhole::cli
