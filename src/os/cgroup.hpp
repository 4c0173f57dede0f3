#pragma once

#include <cstdint>
#include <filesystem>

namespace pinhole {

/// What a container or a batch system allows this process.
struct CgroupLimits {
  std::uint64_t cores = UINT64_MAX;  ///< The CPU quota, rounded up.
  std::uint64_t processes = UINT64_MAX;
};

/// The tightest limits of our control group and those above it, in version 1 or 2. `root` holds
/// proc and sys.
CgroupLimits cgroup_limits(const std::filesystem::path& root = "/");

}  // namespace pinhole
