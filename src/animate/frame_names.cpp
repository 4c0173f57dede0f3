#include "animate/frame_names.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

namespace pinhole {
namespace fs = std::filesystem;

FrameNames::FrameNames(const fs::path& pattern, std::int64_t frame_count)
    : folder_(pattern.parent_path()) {
  const std::string name = pattern.filename().string();
  const std::size_t last_hash = name.rfind('#');
  prefix_ = name.substr(0, name.find_last_not_of('#', last_hash) + 1);
  suffix_ = name.substr(last_hash + 1);
  digits_ = std::max(last_hash + 1 - prefix_.size(), std::to_string(frame_count - 1).size());
}

std::string FrameNames::name(std::int64_t frame) const {
  return fmt::format("{}{:0{}}{}", prefix_, frame, digits_, suffix_);
}

fs::path FrameNames::pattern() const {
  return folder_ / (prefix_ + std::string(digits_, '#') + suffix_);
}

std::optional<std::int64_t> FrameNames::number_in(std::string_view name) const {
  if (!name.starts_with(prefix_)) return std::nullopt;
  name.remove_prefix(prefix_.size());
  if (!name.ends_with(suffix_)) return std::nullopt;
  name.remove_suffix(suffix_.size());
  std::uint32_t number = 0;
  const auto [end, error] = std::from_chars(name.begin(), name.end(), number);
  if (error != std::errc{} || end != name.end()) return std::nullopt;
  return number;
}

}  // namespace pinhole
