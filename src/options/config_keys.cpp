#include "options/config_keys.hpp"

#include <algorithm>
#include <array>

#include "base/fail.hpp"
#include "base/spelling.hpp"
#include "base/text.hpp"
#include "options/checking_options.hpp"
#include "options/drawing_options.hpp"

namespace pinhole {
namespace {

using KeyList = std::vector<std::string>;

/// In a file, these would accept every change, remove files or never end, all unasked.
constexpr auto kTypedOnly =
    std::to_array<std::string_view>({"config", "no-config", "update", "prune", "watch"});

KeyList keys_of(const Options& options) {
  KeyList keys(options.size());
  std::ranges::transform(options, keys.begin(), &Option::key);
  return keys;
}

template <class Arguments>
KeyList keys_of_command() {
  Arguments unused;
  return keys_of(options_of(unused));
}

KeyList keys_of_rules() {
  PairOptions pair;
  InputRules rules;
  Options options = view_options(pair.view);
  add_options(options, pair_options(pair));
  add_options(options, rule_options(rules));
  KeyList keys;
  for (const std::string& key : keys_of(options)) {
    if (std::ranges::count(keys, key) == 0) keys.push_back(key);
  }
  return keys;
}

void check_keys(const GivenOptions& options, const KeyList& valid, std::string_view where) {
  for (const GivenOption& given : options) {
    if (std::ranges::count(kTypedOnly, given.key) > 0) {
      fail("{}: only for the command line", given.place);
    }
    if (std::ranges::count(valid, given.key) > 0) continue;
    const std::vector<std::string_view> names(valid.begin(), valid.end());
    fail("{}: unknown key in {}; {}", given.place, where, suggestion(given.key, names));
  }
}

}  // namespace

void check_config_keys(const ConfigFile& file) {
  const std::map<std::string_view, KeyList (*)()> commands{
      {"animate", keys_of_command<AnimateArguments>}, {"check", keys_of_command<CheckArguments>},
      {"compare", keys_of_command<CompareArguments>}, {"diff", keys_of_command<DiffArguments>},
      {"inspect", keys_of_command<InspectArguments>}, {"render", keys_of_command<RenderArguments>}};
  for (const auto& [name, options] : file.commands) {
    const auto command = commands.find(name);
    if (command == commands.end()) {
      std::vector<std::string_view> tables{"rule"};
      for (const auto& known : commands) tables.push_back(known.first);
      fail("{}: unknown table {}; {}", file.path.string(), in_quotes(name),
           suggestion(name, tables));
    }
    check_keys(options, command->second(), "[" + name + "]");
  }
  const KeyList rule_keys = file.rules.empty() ? KeyList() : keys_of_rules();
  for (const ConfigRule& rule : file.rules) check_keys(rule.options, rule_keys, "[[rule]]");
}

}  // namespace pinhole
