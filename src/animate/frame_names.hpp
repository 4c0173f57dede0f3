#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace pinhole {

/// The names that a pattern such as "spin_####.png" gives: its last run of # is the frame's number.
class FrameNames {
 public:
  /// The width depends on the whole animation's last frame, so that every shard agrees on it.
  FrameNames(const std::filesystem::path& pattern, std::int64_t frame_count);

  const std::filesystem::path& folder() const { return folder_; }
  std::string name(std::int64_t frame) const;
  std::filesystem::path path(std::int64_t frame) const { return folder_ / name(frame); }
  /// With a # for each digit.
  std::filesystem::path pattern() const;

  /// The number in a name that fits the pattern with any count of digits.
  std::optional<std::int64_t> number_in(std::string_view name) const;

 private:
  std::filesystem::path folder_;
  std::string prefix_;
  std::string suffix_;
  std::size_t digits_ = 0;
};

}  // namespace pinhole
