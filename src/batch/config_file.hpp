#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

// pinhole.toml as text for options. Which keys exist is for the program to say.
namespace pinhole {

inline constexpr std::uint64_t kMaxConfigBytes = 1 << 20;

/// An option's values, as they would be typed.
struct GivenOption {
  std::string key;                 ///< The long name, without its first dashes.
  std::vector<std::string> texts;  ///< None for true and false.
  std::optional<bool> is_on = {};  ///< Set for true and false.
  std::string place = {};          ///< For messages: "pinhole.toml: line 3: size".
};
using GivenOptions = std::vector<GivenOption>;

struct ConfigRule {
  std::vector<std::string> globs;
  GivenOptions options;
};

struct ConfigFile {
  std::filesystem::path path;
  std::map<std::string, GivenOptions> commands = {};
  std::vector<ConfigRule> rules = {};

  std::filesystem::path folder() const;
  /// A glob may match the input's name, or its path or that of a folder above it from `folder()`.
  bool applies(const ConfigRule& rule, const std::filesystem::path& input) const;
  /// The path that `text` names from `folder()`. Throws Error if it leads out, through links too.
  std::filesystem::path resolve(std::string_view text) const;
  /// Throws Error if a search or an output below `inner` could follow a link out of `folder()`.
  void refuse_links_out(const std::filesystem::path& inner) const;
};

/// The pinhole.toml in `folder` or the nearest one above it.
std::optional<std::filesystem::path> find_config(const std::filesystem::path& folder);

/// Both throw Error with the path, the line and the cause.
ConfigFile parse_config(std::string_view text, const std::filesystem::path& path);
ConfigFile load_config(const std::filesystem::path& path);

}  // namespace pinhole
