#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "pinhole/batch.hpp"

// Helpers for jobs. `find_jobs` itself is declared in pinhole/batch.hpp.
namespace pinhole {

/// The files that a scene names, found without loading them. None for a broken one.
std::vector<std::filesystem::path> references_of(const Job& job);

/// Where `path` lies below the first of `roots` that holds it; unset if none does.
std::optional<std::filesystem::path> path_below(std::span<const std::filesystem::path> roots,
                                                const std::filesystem::path& path);

/// Throws Error unless the shard is one of its count.
void check_shard(Shard shard);

}  // namespace pinhole
