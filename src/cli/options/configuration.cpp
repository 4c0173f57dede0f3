#include "cli/options/configuration.hpp"

#include <algorithm>
#include <array>
#include <set>

#include "base/fail.hpp"
#include "base/spelling.hpp"
#include "base/text.hpp"
#include "cli/options/values.hpp"
#include "os/file.hpp"
#include "os/file_status.hpp"
#include "os/paths.hpp"

namespace pinhole::cli {
namespace fs = std::filesystem;
namespace {

using Key = std::string_view;

/// In a file, these would accept every change, remove files or never end, all unasked.
constexpr auto kTypedOnly = std::to_array<Key>({"config", "no-config", "update", "prune", "watch"});
/// Later values join the earlier ones.
constexpr auto kAddingUp = std::to_array<Key>({"allow", "exclude", "ignore", "define"});
/// Either of a pair takes the place of the other.
constexpr auto kRivals = std::to_array<std::array<Key, 2>>({{"time", "frame"},
                                                            {"views", "azimuth"},
                                                            {"views", "elevation"},
                                                            {"sheet", "azimuth"},
                                                            {"sheet", "elevation"},
                                                            {"camera", "sheet"},
                                                            {"camera", "views"},
                                                            {"camera", "azimuth"},
                                                            {"camera", "elevation"},
                                                            {"camera", "zoom"},
                                                            {"camera", "fov"},
                                                            {"camera", "orthographic"},
                                                            {"fov", "orthographic"}});

const GivenOption* find_given(const GivenOptions& options, Key key) {
  const auto found = std::ranges::find(options, key, &GivenOption::key);
  return found == options.end() ? nullptr : &*found;
}

bool has_rival(const GivenOptions& options, Key key) {
  return std::ranges::any_of(kRivals, [&](const std::array<Key, 2>& pair) {
    const GivenOption* rival = pair[0] == key   ? find_given(options, pair[1])
                               : pair[1] == key ? find_given(options, pair[0])
                                                : nullptr;
    return rival != nullptr && rival->is_on != false;
  });
}

/// Drops each "name=value" whose name is in `later`, and adds the others' names to that.
void drop_redefined(std::vector<std::string>& texts, std::set<std::string>& later) {
  const auto name_in = [](const std::string& text) {
    return std::string(split(text, '=').front());
  };
  std::erase_if(texts, [&](const std::string& text) { return later.contains(name_in(text)); });
  for (const std::string& text : texts) later.insert(name_in(text));
}

void check_key(const GivenOption& given, const std::vector<std::string>& valid, Key where) {
  if (std::ranges::count(kTypedOnly, given.key) > 0) {
    fail("{}: only for the command line", given.place);
  }
  if (std::ranges::count(valid, given.key) > 0) return;
  const std::vector<Key> names(valid.begin(), valid.end());
  fail("{}: unknown key in {}; {}", given.place, where, suggestion(given.key, names));
}

/// That of the typed inputs, which must agree, or else that of the working directory.
std::optional<fs::path> config_for(const Command& command, const GivenOptions& typed) {
  const GivenOption* named = find_given(typed, "config");
  if (find_given(typed, "no-config") != nullptr) {
    if (named != nullptr) fail("give --config or --no-config, not both");
    return std::nullopt;
  }
  if (named != nullptr) return named->texts.front();

  const GivenOption* inputs = find_given(typed, command.options.front().key());
  if (inputs == nullptr) return find_config(".");
  std::set<fs::path> folders;
  for (const fs::path input : inputs->texts) {
    folders.insert(is_folder(input) ? input : input.parent_path() / ".");
  }
  std::optional<fs::path> first = find_config(*folders.begin());
  for (auto folder = std::next(folders.begin()); folder != folders.end(); ++folder) {
    const std::optional<fs::path> other = find_config(*folder);
    if (other == first) continue;
    fail("some inputs lie under {} and others do not; choose with --config or --no-config",
         first.value_or(other.value_or("")).string());
  }
  return first;
}

}  // namespace

std::vector<Option> Configuration::config_options() {
  const auto read_by_load = [](const std::string& /*text*/) {};
  return {{"--config", "FILE", "Take options from this file (default: the nearest pinhole.toml)",
           read_by_load},
          {"--no-config", "", "Read no pinhole.toml", read_by_load}};
}

void Configuration::allow_in_rules(const std::vector<Option>& options) {
  for (const Option& option : options) rule_keys_.push_back(option.key());
}

void Configuration::load(const std::vector<Command>& commands, const Command& command,
                         GivenOptions typed) {
  typed_ = std::move(typed);
  if (command.configuration == nullptr) return;
  const std::optional<fs::path> path = config_for(command, typed_);
  if (!path) return;
  file_ = load_config(*path);
  check_keys(commands);
  table_ = file_.commands[command.name];
}

void Configuration::check_keys(const std::vector<Command>& commands) const {
  std::vector<Key> tables{"rule"};
  std::vector<std::string> rule_keys;
  for (const Command& command : commands) {
    if (command.configuration == nullptr) continue;
    tables.emplace_back(command.name);
    const std::vector<std::string>& own = command.configuration->rule_keys_;
    std::ranges::copy_if(own, std::back_inserter(rule_keys), [&](const std::string& key) {
      return std::ranges::count(rule_keys, key) == 0;
    });
    const auto table = file_.commands.find(command.name);
    if (table == file_.commands.end()) continue;
    std::vector<std::string> keys(command.options.size());
    std::ranges::transform(command.options, keys.begin(), &Option::key);
    for (const GivenOption& given : table->second) check_key(given, keys, "[" + command.name + "]");
  }
  for (const auto& [name, options] : file_.commands) {
    if (std::ranges::count(tables, name) > 0) continue;
    fail("{}: unknown table {}; {}", file_.path.string(), in_quotes(name),
         suggestion(name, tables));
  }
  for (const ConfigRule& rule : file_.rules) {
    for (const GivenOption& given : rule.options) check_key(given, rule_keys, "[[rule]]");
  }
}

void Configuration::apply(const std::vector<Option>& options) const {
  for (const Option& option : options) {
    if (!option.is_positional() || is_typed(option.key())) continue;
    const GivenOption* given = find_given(table_, option.key());
    if (given == nullptr || given->texts.empty()) fail("{} is required (see --help)", option.names);
  }
  apply_layers(options, {&table_, &typed_});
}

void Configuration::apply(const std::vector<Option>& options, const fs::path& input) const {
  std::vector<const GivenOptions*> layers{&table_};
  for (const ConfigRule& rule : file_.rules) {
    if (file_.applies(rule, input)) layers.push_back(&rule.options);
  }
  layers.push_back(&typed_);
  apply_layers(options, std::move(layers));
}

void Configuration::apply_typed(const std::vector<Option>& options) const {
  apply_layers(options, {&typed_});
}

void Configuration::apply_layers(const std::vector<Option>& options,
                                 std::vector<const GivenOptions*> layers) const {
  std::ranges::reverse(layers);
  for (const Option& option : options) {
    const std::string key = option.key();
    std::set<std::string> defined;
    for (const GivenOptions* layer : layers) {
      if (const GivenOption* found = find_given(*layer, key)) {
        GivenOption given = *found;
        if (key == "define") drop_redefined(given.texts, defined);
        naming(given.place, [&] { give(option, given, layer != &typed_); });
        if (std::ranges::count(kAddingUp, key) == 0) break;
      } else if (has_rival(*layer, key)) {
        break;
      }
    }
  }
}

void Configuration::give(const Option& option, const GivenOption& given, bool is_from_file) const {
  if (option.is_flag()) {
    if (!given.is_on) fail("expected true or false");
    if (*given.is_on) option.take("");
    return;
  }
  if (given.is_on) {
    fail("expected {}, not true or false", option.is_positional() ? "a path" : option.value_name);
  }
  if (given.texts.size() != 1 && !option.repeats) {
    fail("{}", is_from_file ? "expected one value, as it would be typed" : "given more than once");
  }
  for (const std::string& text : given.texts) {
    if (!is_from_file || !option.takes_path() || std::ranges::count(option.choices, text) > 0) {
      option.take(text);
    } else {
      const fs::path path = file_.resolve(text);
      // Links are resolved before a model may read a file, so those in an allowed folder do no
      // harm.
      if (given.key != "allow") file_.refuse_links_out(path);
      option.take(path.string());
    }
    if (is_from_file && given.key == "exclude") {
      option.take((as_literal_glob(real_path(file_.folder()).native()) / fs::path(text))
                      .lexically_normal());
    }
  }
}

bool Configuration::is_typed(std::string_view key) const {
  return find_given(typed_, key) != nullptr;
}

std::vector<fs::path> Configuration::file_inputs() const {
  std::vector<fs::path> paths;
  if (const GivenOption* given = find_given(table_, "inputs")) {
    for (const std::string& text : given->texts) {
      paths.push_back(naming(given->place, [&] { return file_.resolve(text); }));
    }
  }
  return paths;
}

}  // namespace pinhole::cli
