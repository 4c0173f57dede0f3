#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "batch/config_file.hpp"
#include "options/option.hpp"

namespace pinhole {

const GivenOption* find_given(const GivenOptions& options, std::string_view key);

/// What a command was told: by its table in pinhole.toml, then by the rules there, then on the
/// command line. The later wins. Each `apply` calls `take` on those of `options` that have a value.
class Configuration {
 public:
  Configuration() = default;
  /// Reads `file`, unless that is empty. Throws Error on a key or a table that no command knows.
  Configuration(const std::string& command, const std::filesystem::path& file, GivenOptions typed);

  /// For the run as a whole, without rules.
  void apply(const Options& options) const;
  /// For one input, with the rules that match it. Give it options that write to fresh defaults.
  void apply(const Options& options, const std::filesystem::path& input) const;
  /// The command line alone.
  void apply_typed(const Options& options) const;

  bool has_rules() const { return !file_.rules.empty(); }
  const GivenOptions& typed() const { return typed_; }
  bool is_typed(std::string_view key) const;
  /// Whether the command line or the command's table gives it a value.
  bool has_value(std::string_view key) const;
  /// The file's `inputs` for this command, whether or not the command line replaces them.
  std::vector<std::filesystem::path> file_inputs() const;

 private:
  void apply_layers(const Options& options, std::vector<const GivenOptions*> layers) const;
  void give(const Option& option, const GivenOption& given, bool is_from_file) const;

  ConfigFile file_;
  GivenOptions table_;
  GivenOptions typed_;
};

}  // namespace pinhole
