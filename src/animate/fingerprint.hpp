#pragma once

#include <string>

#include "batch/loaded_job.hpp"
#include "os/read_log.hpp"

namespace pinhole {

/// 32 hex digits that change with whatever can change a pixel: the bytes that were read of the
/// job's files while `log` watched, the options and pinhole's version. Where the files lie plays no
/// part. Throws Error if one was read twice and had changed in between.
std::string fingerprint(const LoadedJob& loaded, const ReadLog& log);

}  // namespace pinhole
