#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "batch/config_file.hpp"
#include "cli/options/command.hpp"

namespace pinhole::cli {

/// What a command was told: by its table in pinhole.toml, then by the rules there, then on the
/// command line. The later wins. Each `apply` calls `take` on those of `options` that have a value.
class Configuration {
 public:
  /// `--config` and `--no-config`.
  static std::vector<Option> config_options();

  /// Lets rules set these options of the command, if it applies them for each input.
  void allow_in_rules(const std::vector<Option>& options);

  /// Reads the file, if the command takes one. Throws Error on a key that no command knows.
  void load(const std::vector<Command>& commands, const Command& command, GivenOptions typed);

  /// For the run as a whole, without rules. Throws Error if a positional argument has no value.
  void apply(const std::vector<Option>& options) const;
  /// For one input, with the rules that match it. Give it options that write to fresh defaults.
  void apply(const std::vector<Option>& options, const std::filesystem::path& input) const;
  /// The command line alone.
  void apply_typed(const std::vector<Option>& options) const;

  const GivenOptions& typed() const { return typed_; }
  bool is_typed(std::string_view key) const;
  /// The file's `inputs` for this command, whether or not the command line replaces them.
  std::vector<std::filesystem::path> file_inputs() const;

 private:
  void check_keys(const std::vector<Command>& commands) const;
  void apply_layers(const std::vector<Option>& options,
                    std::vector<const GivenOptions*> layers) const;
  void give(const Option& option, const GivenOption& given, bool is_from_file) const;

  std::vector<std::string> rule_keys_;
  ConfigFile file_;
  GivenOptions table_;
  GivenOptions typed_;
};

}  // namespace pinhole::cli
