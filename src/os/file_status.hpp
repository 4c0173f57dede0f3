#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <utility>

// What std::filesystem cannot ask or do.
namespace pinhole {

/// The same for every link to a file and every spelling of its path.
using FileIdentity = std::pair<std::uint64_t, std::uint64_t>;
std::optional<FileIdentity> identity_of(const std::filesystem::path& path);

/// As in a shell, but `*` also matches slashes.
bool matches_glob(const std::string& pattern, const std::string& text);

/// The pattern that matches `text` and nothing else.
std::string as_literal_glob(std::string_view text);

/// Like write_file, but the bytes are on the disk before they replace what was there, so that a
/// power cut leaves the old file or the new one.
void write_file_synced(const std::filesystem::path& path, std::span<const std::uint8_t> bytes);

/// Removes a PendingFile's temporary file, unless its process is still writing it.
void remove_if_abandoned(const std::filesystem::path& temporary);

}  // namespace pinhole
