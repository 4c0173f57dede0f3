#include "os/cgroup.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <string>

namespace pinhole {
namespace fs = std::filesystem;
namespace {

/// Empty if there is no such file. The kernel's own files do not know their size.
std::string text_of(const fs::path& path) {
  const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) return {};
  std::array<char, 4096> block{};
  const ssize_t count = read(descriptor, block.data(), block.size());
  close(descriptor);
  return {block.data(), static_cast<std::size_t>(std::max<ssize_t>(count, 0))};
}

/// "50000 100000" is half a core. "max 100000" and "-1 100000" are no limit.
void apply_quota(const std::string& quota_and_period, CgroupLimits& limits) {
  char* rest = nullptr;
  const std::int64_t quota = std::strtoll(quota_and_period.c_str(), &rest, 10);
  const std::int64_t period = std::strtoll(rest, nullptr, 10);
  if (quota <= 0 || period <= 0) return;
  limits.cores = std::min<std::uint64_t>(limits.cores, (quota - 1) / period + 1);
}

void apply_process_limit(const fs::path& folder, CgroupLimits& limits) {
  const std::uint64_t most = std::strtoull(text_of(folder / "pids.max").c_str(), nullptr, 10);
  if (most > 0) limits.processes = std::min(limits.processes, most);
}

/// Version 2 has no controllers in its line, and one tree for all.
void apply_group(const fs::path& folder, const std::string& controllers, CgroupLimits& limits) {
  const auto has = [&](const std::string& name) {
    return ("," + controllers + ",").find("," + name + ",") != std::string::npos;
  };
  if (controllers.empty()) apply_quota(text_of(folder / "cpu.max"), limits);
  if (controllers.empty() || has("pids")) apply_process_limit(folder, limits);
  if (has("cpu")) {
    apply_quota(text_of(folder / "cpu.cfs_quota_us") + " " + text_of(folder / "cpu.cfs_period_us"),
                limits);
  }
}

}  // namespace

CgroupLimits cgroup_limits(const fs::path& root) {
  CgroupLimits limits;
  const std::string lines = text_of(root / "proc/self/cgroup");
  // Each is "number:controllers:/path".
  for (std::size_t begin = 0, end = 0; (end = lines.find('\n', begin)) != std::string::npos;
       begin = end + 1) {
    const std::string line = lines.substr(begin, end - begin);
    const std::size_t first = line.find(':') + 1;
    const std::size_t second = line.find(':', first);
    if (second == std::string::npos) continue;
    const std::string controllers = line.substr(first, second - first);
    fs::path folder = root / "sys/fs/cgroup" / controllers;
    apply_group(folder, controllers, limits);
    for (const fs::path& part : fs::path(line.substr(second + 1)).relative_path()) {
      folder /= part;
      apply_group(folder, controllers, limits);
    }
  }
  return limits;
}

}  // namespace pinhole
